#pragma once

#include <optional>

#include "rabbitmq_graph/flow/graph.hpp"

namespace rabbitmq_graph {

// What each kind of connection does to a routing key. The graph asks once, and keeps the answers.

Key keys_taken(const Connection& connection, const Vertex& from);
std::optional<Key> keys_given(const Connection& connection, const Vertex& from, const Vertex& to);

}  // namespace rabbitmq_graph
