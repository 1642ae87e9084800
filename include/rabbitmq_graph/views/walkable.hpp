#pragma once

#include <set>
#include <vector>

#include "rabbitmq_graph/flow/passages.hpp"
#include "rabbitmq_graph/views/diagram.hpp"

namespace rabbitmq_graph {

/// How a walk treats a node.
struct WalkableNode {
  bool outside = false;       ///< It sends what it likes. Distance is counted in such nodes.
  bool end = false;           ///< Nothing leads through it.
  bool ends_message = false;  ///< What leaves it, if anything does, is another message.
  bool takes_keys = false;    ///< A routing key can be tried here.
  std::set<Key> holds;        ///< The keys that can be in a queue.
};

struct WalkableEdge {
  Edge edge;
  Passage passage;       ///< Its ends are the edge's.
  bool implied = false;  ///< The diagram has no line for it.
};

/// A diagram with what the page needs to follow messages through it.
struct Walkable {
  std::vector<WalkableNode> nodes;
  std::vector<WalkableEdge> edges;
};

/// `graph` is the one that the diagram is a view of; null for a route or a diff.
Walkable walkable(const Diagram& diagram, const Graph* graph);

}  // namespace rabbitmq_graph
