#pragma once

#include <cstdint>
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

inline constexpr Colour black{"black", "#2b323c"};

/// For names, and for what is said about them.
inline constexpr std::string_view ink = "#14181f";
inline constexpr std::string_view muted_ink = "#3d4550";

enum class Shape : std::uint8_t { box, oval, trapezium, parallelogram, house, hexagon, component, box3d };
enum class Dash : std::uint8_t { solid, dashed, dotted };
enum class Arrow : std::uint8_t { none, normal, empty, vee };

// In Graphviz's words.
template <>
inline constexpr auto enum_names<Shape> = std::to_array<std::string_view>({"box", "oval", "trapezium",
                                                                           "parallelogram", "house",
                                                                           "hexagon", "component", "box3d"});
template <>
inline constexpr auto enum_names<Dash> = std::to_array<std::string_view>({"solid", "dashed", "dotted"});
template <>
inline constexpr auto enum_names<Arrow> = std::to_array<std::string_view>({"none", "normal", "empty", "vee"});

/// Styles are small, since every box and line of a picture has its own.
struct NodeStyle {
  Shape shape = Shape::box;
  const Colour* fill = &black;
  const Colour* border = &black;
  Dash line = Dash::solid;
  float pen_width = 1;
};

struct EdgeStyle {
  const Colour* colour = &black;
  Dash line = Dash::solid;
  Arrow arrow = Arrow::normal;
  float pen_width = 1;
};

/// The one visual vocabulary of all drawn formats.
NodeStyle style_of(const Node& node, View view);
EdgeStyle style_of(const Edge& edge);

/// For an edge's text: the line's hue, but dark enough to read on any fill and in print.
std::string_view text_colour(const EdgeStyle& style);

/// An edge's text in a picture, through `visible`: its label, led by its kind where the ends do not tell that
/// ("dead-letter: retry"), and by its change in a diff.
std::string edge_caption(const Edge& edge);

/// What an edge's look stands for, for a legend.
std::string meaning_of(const Edge& edge);

/// The lines under a node's title, through `visible`: its captions, and its change in a diff.
std::vector<std::string> caption_lines(const Node& node);

/// One sample node for each kind present; none in the apps view.
std::vector<Node> legend_of(const Diagram& diagram);

/// Keeps Graphviz from reading backslashes and entities in one `visible` line of a plain label.
std::string graphviz_text(std::string_view line);

}  // namespace rabbitmq_graph
