#pragma once

#include <string>
#include <vector>

namespace rabbitmq_graph {

/// The values of `--layout`, `auto` first.
std::vector<std::string> layout_names();

}  // namespace rabbitmq_graph
