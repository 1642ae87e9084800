#pragma once

#include "rabbitmq_graph/check/check.hpp"

namespace rabbitmq_graph {

/// Finds the breaches of one house rule.
Verdict apply_rule(const Graph& graph, const HouseRule& rule);

}  // namespace rabbitmq_graph
