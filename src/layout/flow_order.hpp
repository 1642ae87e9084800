#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "layout/sketch.hpp"

namespace rabbitmq_graph {

/// Each item's place in an order in which lines lead forward, but for those that close a cycle.
std::vector<std::size_t> flow_order(const Sketch& sketch);

/// For each item, one that stands for all those that lines, or the pairs in `joined`, connect it to.
std::vector<std::size_t> connected_parts(const Sketch& sketch,
                                         std::vector<std::pair<std::size_t, std::size_t>> joined = {});

}  // namespace rabbitmq_graph
