#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "rabbitmq_graph/views/diagram.hpp"

namespace rabbitmq_graph {

enum class GroupBy { owner, vhost, prefix };

template <>
inline constexpr auto enum_names<GroupBy> = std::to_array<std::string_view>({"owner", "vhost", "prefix"});

struct NodeGroup {
  std::string name;
  std::vector<std::size_t> nodes;
};

/// At most 40 groups, by name; the smallest of more share the last one. A node is in one of them, or in none.
std::vector<NodeGroup> groups_of(const Diagram& diagram, GroupBy by);

/// Each group as one node, and all edges of one kind between two nodes as one edge with a count.
Diagram grouped(const Diagram& diagram, GroupBy by);

}  // namespace rabbitmq_graph
