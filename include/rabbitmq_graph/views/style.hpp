#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/views/diagram.hpp"

namespace rabbitmq_graph {

/// By its Graphviz name, and as RGB for the formats that lack those names.
struct Colour {
  std::string_view name;
  std::string_view rgb;
};

/// For names, and for what is said about them.
inline constexpr std::string_view ink = "#14181f";
inline constexpr std::string_view muted_ink = "#3d4550";

/// `shape`, `line` and `arrow` are in Graphviz's words.
struct NodeStyle {
  std::string_view shape;
  Colour fill;
  Colour border;
  std::string_view line = "solid";
  double pen_width = 1;
};

struct EdgeStyle {
  Colour colour;
  std::string_view line = "solid";
  std::string_view arrow = "normal";
  double pen_width = 1;
};

/// The one visual vocabulary of all drawn formats.
NodeStyle style_of(const Node& node, View view);
EdgeStyle style_of(const Edge& edge);

/// For an edge's text: the line's hue, but dark enough to read on any fill and in print.
std::string_view text_colour(const EdgeStyle& style);

/// An edge's text in a picture, through `visible`: its label, led by its kind where the ends do not tell that
/// ("dead-letter: retry"), and by its change in a diff.
std::string edge_caption(const Edge& edge);

/// The lines under a node's title, through `visible`: its captions, and its change in a diff.
std::vector<std::string> caption_lines(const Node& node);

/// One sample node for each kind present; none in the apps view.
std::vector<Node> legend_of(const Diagram& diagram);

/// Keeps Graphviz from reading backslashes and entities in one `visible` line of a plain label.
std::string graphviz_text(std::string_view line);

}  // namespace rabbitmq_graph
