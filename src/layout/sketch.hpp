#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/views/style.hpp"

namespace rabbitmq_graph {

using Indexes = std::span<const std::size_t>;

/// 0, 1, 2 and so on.
std::vector<std::size_t> count_up(std::size_t count);

/// The most names that a stack of queues lists.
inline constexpr std::size_t max_stack_lines = 12;

/// What gets one box: a node, or queues that differ only in their names.
struct SketchItem {
  std::vector<std::size_t> nodes;
  Kind kind = Kind::queue;
  std::string_view frame;       ///< The vhost to draw around it, if any.
  std::vector<std::size_t> in;  ///< Indexes into `bundles`.
  std::vector<std::size_t> out;
};

struct Label {
  std::string text;
  std::string_view colour;
  auto operator<=>(const Label&) const = default;
};

/// What gets one line: connections of one kind between two items.
struct Bundle {
  std::size_t from = 0;  ///< Index into `items`.
  std::size_t to = 0;
  ConnectionKind kind = ConnectionKind::binding;
  EdgeStyle style;  ///< That of its edges, or the plain one of their kind if they differ.
  std::vector<std::size_t> edges;
  std::vector<Label> labels;  ///< Each different caption, once.
};

/// Whether it is a way that messages take when something goes wrong.
inline bool is_detour(const Bundle& bundle) {
  return bundle.kind == ConnectionKind::dead_letter || bundle.kind == ConnectionKind::alternate;
}

/// A Diagram with what is alike put together. Every node is in one item, and every edge in one bundle.
struct Sketch {
  const Diagram& diagram;
  std::vector<SketchItem> items;
  std::vector<Bundle> bundles;

  const Node& node_of(std::size_t item) const { return diagram.nodes[items[item].nodes.front()]; }
};

/// An item for each node, and a bundle for each look of line.
Sketch plain_sketch(const Diagram& diagram);

/// Three or more queues with the same captions and connections are one item. Items, and each item's bundles,
/// are in the order of their names.
Sketch folded_sketch(const Diagram& diagram);

/// A name without its digits, which is what the members of a numbered family share.
std::string name_stem(const std::string& name);

}  // namespace rabbitmq_graph
