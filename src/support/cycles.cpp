#include "rabbitmq_graph/support/cycles.hpp"

#include <algorithm>
#include <utility>

namespace rabbitmq_graph {

// Kosaraju's method: backwards from the node that a depth-first search finished last lies just its component.
Cycles::Cycles(std::size_t node_count, std::vector<Arc> arcs)
    : arcs_(std::move(arcs)),
      in_(node_count, arcs_, &Arc::to),
      out_(node_count, arcs_, &Arc::from),
      nodes_(node_count) {
  for (auto order = in_finishing_order(); !order.empty(); order.pop_back()) {
    if (nodes_[order.back()].root) continue;
    grow_tree_to(order.back());
    grow_tree_from(order.back());
  }
}

std::vector<std::size_t> Cycles::through(std::size_t node) const {
  std::vector<std::size_t> way;
  if (!nodes_[node].arc_to_root) return way;
  const auto is_above = [rank = nodes_[node].rank](const NodeState& other) {
    return other.rank <= rank && rank < other.rank + other.family_size;
  };
  std::size_t turn = node;
  while (way.empty() || !is_above(nodes_[turn])) turn = arcs_[way.emplace_back(*nodes_[turn].arc_to_root)].to;
  const auto outward = static_cast<std::ptrdiff_t>(way.size());
  for (std::size_t at = node; at != turn;) at = arcs_[way.emplace_back(*nodes_[at].arc_from_root)].from;
  std::reverse(way.begin() + outward, way.end());
  return way;
}

std::vector<std::size_t> Cycles::in_finishing_order() const {
  std::vector<std::size_t> order;
  std::vector<bool> seen(nodes_.size());
  std::vector<std::pair<std::size_t, std::size_t>> path;  // Each with the number of its arcs that were tried.
  const auto enter = [&](std::size_t node) {
    if (!seen[node]) path.emplace_back(node, 0);
    seen[node] = true;
  };
  for (std::size_t start = 0; start < nodes_.size(); ++start) {
    for (enter(start); !path.empty();) {
      auto& [node, tried] = path.back();
      if (tried < out_.of(node).size()) {
        enter(arcs_[out_.of(node)[tried++]].to);
      } else {
        order.push_back(node);
        path.pop_back();
      }
    }
  }
  return order;
}

void Cycles::grow_tree_to(std::size_t root) {
  nodes_[root].root = root;
  std::vector<std::size_t> reached{root};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const std::size_t arc : in_.of(reached[i])) {
      NodeState& before = nodes_[arcs_[arc].from];
      if (!before.root) reached.push_back(arcs_[arc].from);
      if (before.root.value_or(root) != root || before.arc_to_root) continue;
      before.root = root;
      before.arc_to_root = arc;
    }
  }
}

void Cycles::grow_tree_from(std::size_t root) {
  std::vector<std::size_t> tree;  // Arcs, nearest first.
  const auto branch = [&](std::size_t node) {
    for (const std::size_t arc : out_.of(node)) {
      NodeState& next = nodes_[arcs_[arc].to];
      if (next.root == root && arcs_[arc].to != root && !next.arc_from_root)
        next.arc_from_root = tree.emplace_back(arc);
    }
  };
  branch(root);
  for (std::size_t done = 0; done < tree.size();) branch(arcs_[tree[done++]].to);
  // A child comes after its parent and the children counted so far.
  for (auto arc = tree.rbegin(); arc != tree.rend(); ++arc) {
    NodeState& parent = nodes_[arcs_[*arc].from];
    NodeState& child = nodes_[arcs_[*arc].to];
    child.rank = parent.family_size;
    parent.family_size += child.family_size;
  }
  for (const std::size_t arc : tree) nodes_[arcs_[arc].to].rank += nodes_[arcs_[arc].from].rank;
}

}  // namespace rabbitmq_graph
