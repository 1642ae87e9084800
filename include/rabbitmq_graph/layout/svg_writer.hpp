#pragma once

#include <string>

#include "rabbitmq_graph/layout/scene.hpp"

namespace rabbitmq_graph {

/// A scene as an `svg` element. As in the output of `dot`, each box is a group of class `node` with a title,
/// and each line one of class `edge`. A box, and a reference to one, has its nodes' numbers in `data-nodes`.
std::string svg_of(const Scene& scene, const Diagram& diagram);

/// A box's outline, as the `d` of a path.
std::string svg_outline(const Box& box);

}  // namespace rabbitmq_graph
