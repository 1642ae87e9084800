#pragma once

#include "rabbitmq_graph/diff/diff.hpp"
#include "rabbitmq_graph/views/diagram.hpp"

namespace rabbitmq_graph {

/// What changed, marked, among its unchanged neighbours.
Diagram diff_view(const Compared& before, const Compared& after, const Diff& diff);

}  // namespace rabbitmq_graph
