#pragma once

#include "check/inspection.hpp"

namespace rabbitmq_graph {

/// Finds the breaches of one house rule.
Verdict apply_rule(const Graph& graph, const HouseRule& rule);

}  // namespace rabbitmq_graph
