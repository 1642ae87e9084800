#pragma once

#include <vector>

#include "rabbitmq_graph/flow/graph.hpp"

namespace rabbitmq_graph {

/// For each vertex, whether it is a queue in which messages are meant to wait without a consumer: a retry
/// queue, or one that parks dead letters or unroutable messages.
std::vector<bool> waiting_rooms(const Graph& graph);

}  // namespace rabbitmq_graph
