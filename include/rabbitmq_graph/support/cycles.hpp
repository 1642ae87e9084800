#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "rabbitmq_graph/support/adjacency.hpp"

namespace rabbitmq_graph {

/// Finds a short cycle through any node of a directed graph that has one. After linear work at the start,
/// each costs only its length.
class Cycles {
 public:
  struct Arc {
    std::size_t from = 0;
    std::size_t to = 0;
  };

  Cycles(std::size_t node_count, std::vector<Arc> arcs);

  /// Indexes of arcs, from the node back to it and past no node twice. Empty if there is no such way.
  std::vector<std::size_t> through(std::size_t node) const;

 private:
  /// Nodes that reach each other share a root, and two trees of shortest ways: to it, and from it.
  struct NodeState {
    std::optional<std::size_t> root;
    std::optional<std::size_t> arc_to_root;
    std::optional<std::size_t> arc_from_root;
    /// In the tree from the root, it and those below it have the ranks from `rank` on.
    std::size_t rank = 0;
    std::size_t family_size = 1;
  };

  std::vector<std::size_t> in_finishing_order() const;
  void grow_tree_to(std::size_t root);
  void grow_tree_from(std::size_t root);

  std::vector<Arc> arcs_;
  Adjacency in_;
  Adjacency out_;
  std::vector<NodeState> nodes_;
};

}  // namespace rabbitmq_graph
