#pragma once

#include <vector>

#include "rabbitmq_graph/check/check.hpp"

namespace rabbitmq_graph {

Findings missing_dead_letter_exchanges(const Graph& graph);
Findings missing_alternate_exchanges(const Graph& graph);
Findings missing_binding_ends(const Graph& graph);
Findings missing_described_objects(const Graph& graph);
Findings dead_end_exchanges(const Graph& graph);
Findings unconsumed_queues(const Graph& graph);
Findings wildcards_in_direct_keys(const Graph& graph);
Findings tied_policies(const Graph& graph);
Findings unnamed_consumers(const Graph& graph);
Findings unroutable_keys(const Graph& graph);

/// Queues none of whose dead letters can reach a queue.
Findings lost_dead_letters(const Graph& graph);

/// Queues whose dead letters keep their keys, of which some reach no queue.
Findings partly_lost_dead_letters(const Graph& graph);

Findings dead_letter_loops(const Graph& graph);

}  // namespace rabbitmq_graph
