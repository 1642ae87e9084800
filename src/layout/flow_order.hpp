#pragma once

#include <cstddef>
#include <vector>

#include "layout/sketch.hpp"

namespace rabbitmq_graph {

/// Each item's place in an order in which lines lead forward, but for those that close a cycle.
std::vector<std::size_t> flow_order(const Sketch& sketch);

}  // namespace rabbitmq_graph
