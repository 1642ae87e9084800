#pragma once

#include "rabbitmq_graph/layout/scene.hpp"

namespace rabbitmq_graph {

/// No page is more than this many times as wide as it is tall, or the reverse.
inline constexpr double max_aspect = 3;

/// Puts the legend above a placed diagram, its notes below, and a margin around.
Scene finish_page(Scene drawing, const Diagram& diagram);

}  // namespace rabbitmq_graph
