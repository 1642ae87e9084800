#pragma once

#include "layout/sketch.hpp"
#include "rabbitmq_graph/layout/scene.hpp"

namespace rabbitmq_graph {

/// For groups that nearly all talk to each other. The boxes stand in one column. A line runs to the right
/// from each sender, an upright one leads into each receiver, and where the two meet stands the count.
Scene matrix_layout(const Sketch& sketch);

}  // namespace rabbitmq_graph
