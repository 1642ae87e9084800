#include "rabbitmq_graph/views/style.hpp"

#include <set>

#include "rabbitmq_graph/model/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr Colour black{"black", "#000000"};
constexpr Colour grey{"gray35", "#595959"};
constexpr Colour pale_grey{"gray92", "#ebebeb"};
constexpr Colour white{"white", "#ffffff"};
constexpr Colour red{"red", "#ff0000"};
constexpr Colour red_fill{"red", "#ff8a80"};  // DOT has the gem's red. Text reads better on a lighter one.
constexpr Colour dark_red{"firebrick", "#b22222"};
constexpr Colour dark_green{"forestgreen", "#228b22"};
constexpr Colour dark_orange{"darkorange3", "#cd6600"};
constexpr Colour blue{"royalblue3", "#3a5fcd"};

NodeStyle style_of_kind(Kind kind, View view) {
  switch (kind) {
    case Kind::exchange: return {"trapezium", {"paleturquoise1", "#bbffff"}, black};
    case Kind::queue: return {"box", {"palegreen1", "#9aff9a"}, black};
    case Kind::topic: return {"parallelogram", {"lightskyblue1", "#b0e2ff"}, black};
    case Kind::entity: return {"box", {"turquoise", "#40e0d0"}, black};
    case Kind::system: return {"house", {"palevioletred1", "#ff82ab"}, black};
    case Kind::api: return {"hexagon", {"royalblue1", "#4876ff"}, black};
    case Kind::module: return {"component", {"thistle2", "#eed2ee"}, black};
    case Kind::broker: return {"box3d", {"lightgoldenrod1", "#ffec8b"}, black};
    case Kind::application: break;
  }
  return {"oval", view == View::apps ? Colour{"yellow", "#ffff00"} : Colour{"papayawhip", "#ffefd5"}, black};
}

Colour colour_of(Change change) {
  return change == Change::added ? dark_green : change == Change::removed ? dark_red : dark_orange;
}

std::string change_mark(Change change) {
  return (change == Change::added     ? "+ "
          : change == Change::removed ? "\u2212 "
                                      : "~ ") +
         std::string(name_of(change));
}

}  // namespace

NodeStyle style_of(const Node& node, View view) {
  NodeStyle style = style_of_kind(node.ref.kind, view);
  if (node.temporary || node.status == Status::guessed) style.line = "dashed";
  if (node.status == Status::missing) style = {style.shape, white, dark_red, "dashed"};
  if (node.status == Status::unknown) style = {style.shape, pale_grey, grey, "dashed"};
  if (node.status == Status::absent) style.fill = red_fill;
  if (node.status == Status::unnamed) style.fill = view == View::apps ? Colour{"orange", "#ffa500"} : white;
  if (node.context) style = {style.shape, white, grey, style.line};
  if (node.change == Change::removed) style.fill = {"mistyrose", "#ffe4e1"};
  if (node.change != Change::none) {
    style = {style.shape, style.fill, colour_of(node.change),
             node.change == Change::removed ? "dashed" : "solid", 3};
  }
  return style;
}

EdgeStyle style_of(const Edge& edge) {
  if (edge.change != Change::none) {
    return {colour_of(edge.change), edge.change == Change::removed ? "dashed" : "solid", "normal", 2.5};
  }
  if (edge.dangling) return {red};
  switch (edge.kind) {
    case ConnectionKind::dead_letter: return {dark_orange, "dashed"};
    case ConnectionKind::alternate: return {grey, "dashed", "empty"};
    case ConnectionKind::mirror: return {grey, "dotted", "empty"};
    case ConnectionKind::shovel:
    case ConnectionKind::federation:
    case ConnectionKind::forward: return {blue, "solid", "vee", 1.6};
    default: return {black};
  }
}

std::string_view text_colour(const EdgeStyle& style) {
  const std::string_view line = style.colour.name;
  if (line == red.name || line == dark_red.name) return "#9c0000";
  if (line == dark_orange.name) return "#803f00";
  if (line == dark_green.name) return "#0f5c0f";
  if (line == blue.name) return "#24419c";
  return line == grey.name ? muted_ink : ink;
}

std::string edge_caption(const Edge& edge) {
  const bool plain = edge.kind == ConnectionKind::binding || edge.kind == ConnectionKind::consumes ||
                     edge.kind == ConnectionKind::publishes || edge.kind == ConnectionKind::flow ||
                     edge.kind == ConnectionKind::route;
  if (plain && edge.change == Change::none) return visible(edge.label);
  std::vector<std::string> parts;
  if (edge.change != Change::none) parts.push_back(change_mark(edge.change));
  if (!plain) parts.emplace_back(name_of(edge.kind));
  if (!edge.label.empty()) parts.push_back(visible(edge.label));
  return join(parts, ": ");
}

std::vector<std::string> caption_lines(const Node& node) {
  std::vector<std::string> lines;
  lines.reserve(node.captions.size());
  for (const auto& caption : node.captions) lines.push_back(visible(caption));
  if (node.change != Change::none) lines.push_back(change_mark(node.change));
  return lines;
}

std::vector<Node> legend_of(const Diagram& diagram) {
  if (diagram.view == View::apps) return {};
  std::set<Kind> present;
  for (const auto& node : diagram.nodes) present.insert(node.ref.kind);
  std::vector<Node> legend;
  for (const Kind kind : {Kind::system, Kind::api, Kind::application, Kind::module, Kind::exchange,
                          Kind::topic, Kind::queue, Kind::broker}) {
    const std::string name(name_of(kind));
    if (present.contains(kind)) legend.push_back({"legend:" + name, {kind, "", name}});
  }
  return legend;
}

std::string graphviz_text(std::string_view line) {
  if (line.find_first_of("\\&") == std::string_view::npos) return std::string(line);
  return replace_all(replace_all(line, "\\", "\\\\"), "&", "&amp;");
}

}  // namespace rabbitmq_graph
