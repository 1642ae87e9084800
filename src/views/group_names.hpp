#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/views/grouping.hpp"

namespace rabbitmq_graph {

/// For each node, its owner, its vhost or the telling word of its name; empty if it has none.
std::vector<std::string> group_names(const Diagram& diagram, GroupBy by);

}  // namespace rabbitmq_graph
