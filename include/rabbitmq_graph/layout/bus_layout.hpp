#pragma once

#include "rabbitmq_graph/layout/scene.hpp"
#include "rabbitmq_graph/layout/sketch.hpp"

namespace rabbitmq_graph {

/// Places a sketch of any size and shape without a crossing, in close to linear time.
Scene bus_layout(const Sketch& sketch);

}  // namespace rabbitmq_graph
