#pragma once

#include <vector>

#include "rabbitmq_graph/analysis/faults.hpp"

namespace rabbitmq_graph {

/// Queues none of whose dead letters can reach a queue.
Findings lost_dead_letters(const Graph& graph);

/// Queues whose dead letters keep their keys, of which some reach no queue.
Findings partly_lost_dead_letters(const Graph& graph);

Findings dead_letter_loops(const Graph& graph);

/// For each vertex, whether it is a queue in which messages are meant to wait without a consumer: a retry
/// queue, or one that parks dead letters or unroutable messages.
std::vector<bool> waiting_rooms(const Graph& graph);

}  // namespace rabbitmq_graph
