#pragma once

#include <vector>

#include "rabbitmq_graph/analysis/check.hpp"

namespace rabbitmq_graph {

using Findings = std::vector<Finding>;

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

/// Whether the vertex is an exchange that the broker declares itself.
bool belongs_to_broker(const Vertex& vertex);

/// Whether the vertex stands for objects with generated names.
bool is_temporary(const Vertex& vertex);

}  // namespace rabbitmq_graph
