#pragma once

#include "rabbitmq_graph/flow/selection.hpp"
#include "rabbitmq_graph/views/filter.hpp"

namespace rabbitmq_graph {

Selection select_for_report(const Graph& graph, const Filter& filter);

}  // namespace rabbitmq_graph
