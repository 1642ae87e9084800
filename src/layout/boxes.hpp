#pragma once

#include <optional>
#include <string>
#include <vector>

#include "layout/sketch.hpp"
#include "rabbitmq_graph/layout/scene.hpp"

namespace rabbitmq_graph {

/// Follows the name of a node that has more than one box.
inline constexpr std::string_view repeat_mark = "↗";

/// What leads each kind of line in a box.
inline constexpr std::string_view label_mark = "▸";
inline constexpr std::string_view outgoing_mark = "→";
inline constexpr std::string_view incoming_mark = "←";

struct BoxContent {
  std::vector<Text> details;  ///< Keys and references, not yet placed.
  std::optional<Text> badge;  ///< A sign beside the name, for what many boxes have in common.
  bool is_hub = false;
  bool is_repeated = false;
  bool joins_captions = false;  ///< On one line, for a low box.
};

/// Adds a line for each label of the bundle that enters a box.
void add_labels(const Bundle& bundle, std::vector<Text>& details);

/// The line that names the far end of a bundle.
Text reference_to(const Sketch& sketch, const Bundle& bundle, bool outgoing, const std::string& name);

/// Adds that line, with the bundle's labels after it or under it.
void add_reference(Text reference, const Bundle& bundle, std::vector<Text>& details);

/// A box just large enough for the nodes' names, their captions and the details. Long text is wrapped, and a
/// long list gets columns.
Box make_box(const Diagram& diagram, Indexes nodes, BoxContent content = {});

/// A box that stands for no node, for the legend.
Box sample_box(const Node& node, View view);

void widen(Box& box, double width);

}  // namespace rabbitmq_graph
