#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/layout/scene.hpp"

namespace rabbitmq_graph {

/// The values of `--layout`, `auto` first.
std::vector<std::string> layout_names();

/// The finished page for a diagram. Throws Error if a Graphviz engine that was asked for by name fails.
Scene lay_out(const Diagram& diagram, const std::string& layout);

}  // namespace rabbitmq_graph
