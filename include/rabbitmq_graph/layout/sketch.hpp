#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "rabbitmq_graph/views/diagram.hpp"

namespace rabbitmq_graph {

/// What gets one box: a node, or queues that differ only in their names.
struct Item {
  std::vector<std::size_t> nodes;
  std::string frame;            ///< The vhost to draw around it, if any.
  std::vector<std::size_t> in;  ///< Indexes into `bundles`.
  std::vector<std::size_t> out;
};

/// What gets one line: all connections of one kind and look between two items.
struct Bundle {
  std::size_t from = 0;  ///< Index into `items`.
  std::size_t to = 0;
  std::vector<std::size_t> edges;
  std::vector<std::string> labels;  ///< Each different caption, once.
};

/// A Diagram with what is alike put together. Every node is in one item, and every edge in one bundle.
struct Sketch {
  const Diagram& diagram;
  std::vector<Item> items;
  std::vector<Bundle> bundles;

  const Node& node_of(std::size_t item) const { return diagram.nodes[items[item].nodes.front()]; }
  const Edge& edge_of(std::size_t bundle) const { return diagram.edges[bundles[bundle].edges.front()]; }
};

/// An item for each node.
Sketch plain_sketch(const Diagram& diagram);

/// Three or more queues with the same settings and connections are one item.
Sketch folded_sketch(const Diagram& diagram);

/// A name without its digits, which is what the members of a numbered family share.
std::string name_stem(const std::string& name);

}  // namespace rabbitmq_graph
