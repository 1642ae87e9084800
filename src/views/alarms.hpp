#pragma once

#include "rabbitmq_graph/flow/graph.hpp"
#include "rabbitmq_graph/views/diagram.hpp"

namespace rabbitmq_graph {

/// Marks the queues in which messages pile up. In a view that does not draw such a queue, its readers bear
/// the mark.
void raise_alarms(const Graph& graph, Diagram& diagram);

}  // namespace rabbitmq_graph
