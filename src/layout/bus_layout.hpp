#pragma once

#include "rabbitmq_graph/layout/scene.hpp"

namespace rabbitmq_graph {

/// Places a diagram of any size and shape without a crossing, in close to linear time.
Scene bus_layout(const Diagram& diagram);

}  // namespace rabbitmq_graph
