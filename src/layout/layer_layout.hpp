#pragma once

#include "layout/sketch.hpp"
#include "rabbitmq_graph/layout/scene.hpp"

namespace rabbitmq_graph {

/// A few dozen items, each drawn once, in rows that keep to `width`. The labels of the lines are in the box
/// that they enter, under the name of their sender.
Scene layer_layout(const Sketch& sketch, double width);

}  // namespace rabbitmq_graph
