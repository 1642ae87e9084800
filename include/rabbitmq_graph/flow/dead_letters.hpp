#pragma once

#include <set>

#include "rabbitmq_graph/flow/graph.hpp"

namespace rabbitmq_graph {

/// Null for a queue that does not dead-letter.
const Connection* dead_letter_connection(const Graph& graph, std::size_t queue);

/// Whether a queue or exchange holds messages for a set time.
bool delays(const Graph& graph, const Vertex& vertex);

/// The keys with which messages come into a queue: by its connections, or by its name if it has none.
std::set<Key> keys_in_queue(const Graph& graph, std::size_t queue);

/// The keys of a queue's dead letters: the one that it gives them, else those with which messages arrive.
std::set<Key> dead_letter_keys(const Graph& graph, const Connection& route);

}  // namespace rabbitmq_graph
