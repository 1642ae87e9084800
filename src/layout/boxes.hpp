#pragma once

#include <vector>

#include "layout/sketch.hpp"
#include "rabbitmq_graph/layout/scene.hpp"

namespace rabbitmq_graph {

/// Follows the name of a node that has more than one box.
inline constexpr std::string_view repeat_mark = "↗";

struct BoxContent {
  std::vector<Text> details;  ///< Keys and references, not yet placed.
  bool is_hub = false;
  bool is_repeated = false;
};

/// A box just large enough for the nodes' names, their captions and the details. Long text is wrapped, and a
/// long list gets columns.
Box make_box(const Diagram& diagram, Indexes nodes, BoxContent content = {});

/// A box that stands for no node, for the legend.
Box sample_box(const Node& node, View view);

void widen(Box& box, double width);

}  // namespace rabbitmq_graph
