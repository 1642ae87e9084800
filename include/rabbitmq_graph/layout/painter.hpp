#pragma once

#include <string>

#include "rabbitmq_graph/layout/scene.hpp"

namespace rabbitmq_graph {

enum class Picture { png, pdf };

/// Has Graphviz draw a scene, enlarged by `scale`, and returns the file's bytes.
std::string paint(const Scene& scene, Picture picture, double scale = 1);

}  // namespace rabbitmq_graph
