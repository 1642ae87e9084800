#include "rabbitmq_graph/views/style.hpp"

#include <set>

#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

// DOT has the names, which are the colours of the gem and of the wiki. Our own pictures have calmer ones.
constexpr Colour grey{"gray35", "#595959"};
constexpr Colour pale_grey{"gray92", "#ebebeb"};
constexpr Colour white{"white", "#ffffff"};
constexpr Colour red{"red", "#d42a20"};
constexpr Colour red_fill{"red", "#f5b9b2"};
constexpr Colour dark_red{"firebrick", "#b22222"};
constexpr Colour dark_green{"forestgreen", "#228b22"};
constexpr Colour dark_orange{"darkorange3", "#cd6600"};
constexpr Colour blue{"royalblue3", "#3a5fcd"};
constexpr Colour pale_turquoise{"paleturquoise1", "#cdeef0"};
constexpr Colour pale_green{"palegreen1", "#cfeccb"};
constexpr Colour sky_blue{"lightskyblue1", "#cfe3f5"};
constexpr Colour turquoise{"turquoise", "#a9dfd9"};
constexpr Colour pink{"palevioletred1", "#f5c6d5"};
constexpr Colour bright_blue{"royalblue1", "#c2d1f7"};
constexpr Colour thistle{"thistle2", "#e8d7ec"};
constexpr Colour pale_gold{"lightgoldenrod1", "#f3e7b5"};
constexpr Colour yellow{"yellow", "#f6eea6"};
constexpr Colour cream{"papayawhip", "#fbefdc"};
constexpr Colour orange{"orange", "#f8d09a"};
constexpr Colour pale_slate{"lavender", "#e1e6f2"};
constexpr Colour amber{"gold", "#fbd46d"};
constexpr Colour salmon{"salmon", "#f7a399"};
constexpr Colour pale_red{"mistyrose", "#ffe4e1"};

NodeStyle style_of_kind(Kind kind, View view) {
  switch (kind) {
    case Kind::exchange: return {Shape::trapezium, &pale_turquoise};
    case Kind::queue: return {Shape::box, &pale_green};
    case Kind::topic: return {Shape::parallelogram, &sky_blue};
    case Kind::entity: return {Shape::box, &turquoise};
    case Kind::system: return {Shape::house, &pink};
    case Kind::api: return {Shape::hexagon, &bright_blue};
    case Kind::module: return {Shape::component, &thistle};
    case Kind::broker: return {Shape::box3d, &pale_gold};
    case Kind::group: return {Shape::box, &pale_slate, &black, Dash::solid, 1.5};
    case Kind::application: break;
  }
  return {Shape::oval, view == View::apps ? &yellow : &cream};
}

const Colour* colour_of(Change change) {
  return change == Change::added ? &dark_green : change == Change::removed ? &dark_red : &dark_orange;
}

Dash dash_of(Change change) { return change == Change::removed ? Dash::dashed : Dash::solid; }

std::string change_mark(Change change) {
  return (change == Change::added     ? "+ "
          : change == Change::removed ? "\u2212 "
                                      : "~ ") +
         std::string(name_of(change));
}

/// What a line between groups counts.
std::string counted(const Edge& edge) {
  switch (edge.kind) {
    case ConnectionKind::sends: return count_of(edge.count, "flow");
    case ConnectionKind::binding: return count_of(edge.count, "binding");
    case ConnectionKind::consumes: return count_of(edge.count, "consumer");
    case ConnectionKind::publishes: return count_of(edge.count, "publisher");
    case ConnectionKind::dead_letter: return count_of(edge.count, "dead-letter route");
    case ConnectionKind::federation: return count_of(edge.count, "federation link");
    default: return count_of(edge.count, name_of(edge.kind));
  }
}

}  // namespace

NodeStyle style_of(const Node& node, View view) {
  NodeStyle style = style_of_kind(node.ref.kind, view);
  if (node.temporary || node.status == Status::guessed) style.line = Dash::dashed;
  if (node.status == Status::missing) style = {style.shape, &white, &dark_red, Dash::dashed};
  if (node.status == Status::unknown) style = {style.shape, &pale_grey, &grey, Dash::dashed};
  if (node.status == Status::absent) style.fill = &red_fill;
  if (node.status == Status::unnamed) style.fill = view == View::apps ? &orange : &white;
  if (node.alarm == Alarm::warning) style = {style.shape, &amber, &dark_orange, style.line, 2};
  if (node.alarm == Alarm::error) style = {style.shape, &salmon, &dark_red, style.line, 2.5};
  if (node.focused) style.pen_width = 3.5;
  if (node.context) style = {style.shape, &white, &grey, style.line};
  if (node.change == Change::removed) style.fill = &pale_red;
  if (node.change == Change::none) return style;
  return {style.shape, style.fill, colour_of(node.change), dash_of(node.change), 3};
}

EdgeStyle style_of(const Edge& edge) {
  if (edge.change != Change::none) return {colour_of(edge.change), dash_of(edge.change), Arrow::normal, 2.5};
  if (edge.dangling) return {&red};
  if (edge.evidence == Evidence::unknown) return {&grey};
  if (edge.evidence > Evidence::declared || !edge.certain) return {&black, Dash::dashed};
  switch (edge.kind) {
    case ConnectionKind::dead_letter: return {&dark_orange, Dash::dashed};
    case ConnectionKind::alternate: return {&grey, Dash::dashed, Arrow::empty};
    case ConnectionKind::mirror: return {&grey, Dash::dotted, Arrow::empty};
    case ConnectionKind::shovel:
    case ConnectionKind::federation:
    case ConnectionKind::forward: return {&blue, Dash::solid, Arrow::vee, 1.6F};
    default: return {};
  }
}

std::string_view text_colour(const EdgeStyle& style) {
  if (style.colour == &red || style.colour == &dark_red) return "#9c0000";
  if (style.colour == &dark_orange) return "#803f00";
  if (style.colour == &dark_green) return "#0f5c0f";
  if (style.colour == &blue) return "#24419c";
  return style.colour == &grey ? muted_ink : ink;
}

std::string edge_caption(const Edge& edge) {
  if (edge.count > 0) return counted(edge);
  const bool plain = edge.kind == ConnectionKind::binding || edge.kind == ConnectionKind::consumes ||
                     edge.kind == ConnectionKind::publishes || edge.kind == ConnectionKind::flow ||
                     edge.kind == ConnectionKind::route || edge.kind == ConnectionKind::sends;
  if (plain && edge.change == Change::none) return visible(edge.label);
  std::vector<std::string> parts;
  if (edge.change != Change::none) parts.push_back(change_mark(edge.change));
  if (!plain) parts.emplace_back(name_of(edge.kind));
  if (!edge.label.empty()) parts.push_back(visible(edge.label));
  return join(parts, ": ");
}

std::string meaning_of(const Edge& edge) {
  if (edge.change != Change::none) return std::string(name_of(edge.change));
  if (edge.evidence == Evidence::unknown) return "sender unknown";
  if (edge.evidence > Evidence::declared || !edge.certain) return "may send";
  return edge.dangling ? "route without a publisher or a consumer" : std::string(name_of(edge.kind));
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
                          Kind::topic, Kind::queue, Kind::broker, Kind::group}) {
    const std::string name(name_of(kind));
    const bool is_stand_in = diagram.view == View::services && lives_in_vhost(kind);
    if (present.contains(kind))
      legend.push_back(
          {"legend:" + name, {kind, "", name}, "", is_stand_in ? Status::unknown : Status::normal});
  }
  return legend;
}

std::string graphviz_text(std::string_view line) {
  if (line.find_first_of("\\&") == std::string_view::npos) return std::string(line);
  return replace_all(replace_all(line, "\\", "\\\\"), "&", "&amp;");
}

}  // namespace rabbitmq_graph
