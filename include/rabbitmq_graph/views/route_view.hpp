#pragma once

#include "rabbitmq_graph/flow/route.hpp"
#include "rabbitmq_graph/views/diagram.hpp"

namespace rabbitmq_graph {

/// The nodes that a message reaches, and the connections that take it there.
Diagram route_view(const Graph& graph, const Journey& journey);

}  // namespace rabbitmq_graph
