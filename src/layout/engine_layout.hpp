#pragma once

#include <chrono>
#include <string>

#include "layout/sketch.hpp"
#include "rabbitmq_graph/layout/scene.hpp"

namespace rabbitmq_graph {

/// Has a Graphviz engine place the items and route the bundles, with their labels on the lines.
/// Throws Error if it fails, or if one of its runs takes longer than `limit`.
Scene engine_layout(const Sketch& sketch, const std::string& engine, std::chrono::seconds limit,
                    double max_width);

}  // namespace rabbitmq_graph
