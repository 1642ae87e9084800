// The page's data. formats/html/model.js describes each member.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <tuple>

#include "page_template.hpp"
#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/layout/engines.hpp"
#include "rabbitmq_graph/layout/shapes.hpp"
#include "rabbitmq_graph/support/json_lines.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

std::string numbers(const std::vector<std::size_t>& values) {
  return fmt::format("[{}]", fmt::join(values, ","));
}

std::string rect_of(const Rect& rect) {
  return fmt::format("[{},{},{},{}]", short_number(rect.at.x), short_number(rect.at.y),
                     short_number(rect.width), short_number(rect.height));
}

Rect bounds_of(const Path& path) {
  const auto [left, right] = std::ranges::minmax(path.points, {}, &Point::x);
  const auto [top, bottom] = std::ranges::minmax(path.points, {}, &Point::y);
  return {{left.x, top.y}, right.x - left.x, bottom.y - top.y};
}

std::string svg_path(const Path& path, Point origin = {}) {
  std::string out = "M";
  for (const Point& point : path.points) {
    if (&point != path.points.data()) out += &point == &path.points[1] && path.curved ? 'C' : ' ';
    out.append(short_number(point.x - origin.x)).append(" ").append(short_number(point.y - origin.y));
  }
  return out;
}

std::string text_item(const Text& text) {
  // The text is `visible`, so these two are all that JSON needs escaped.
  const std::string quoted = replace_all(replace_all(text.text, "\\", "\\\\"), "\"", "\\\"");
  return fmt::format(R"([{},{},"{}",{},"{}","{}{}"{}])", short_number(text.at.x), short_number(text.at.y),
                     quoted, text.font.size, text.colour, text.centred ? "c" : "", text.font.bold ? "b" : "",
                     text.refers_to ? fmt::format(",{}", *text.refers_to) : "");
}

void write_arguments(JsonLines& out, std::string_view key, const Arguments& arguments) {
  std::vector<std::string> lines;
  for (const auto& [name, value] : arguments) lines.push_back(visible(name + " = " + value.text));
  if (!lines.empty()) out.texts(key, lines);
}

void write_nodes(JsonLines& out, const Diagram& diagram) {
  out.list("nodes");
  for (const Node& node : diagram.nodes) {
    const NodeDetails& details = details_of(node);
    out.row().text("id", node.id).text("kind", name_of(node.ref.kind)).text("name", visible(node.ref.name));
    out.text("title", join(title_lines(node), " ")).texts("captions", caption_lines(node));
    out.optional_text("vhost", visible(node.ref.vhost)).optional_text("description", details.description);
    out.optional_text("format", details.format).optional_text("policy", visible(details.policy));
    write_arguments(out, "arguments", details.arguments);
    write_arguments(out, "policy_definition", details.policy_definition);
  }
}

void write_ends(JsonLines& out, std::size_t from, std::size_t to) {
  out.row().raw("from", fmt::to_string(from)).raw("to", fmt::to_string(to));
}

void write_connections(JsonLines& out, const Diagram& diagram) {
  out.list("edges");
  for (const Edge& edge : diagram.edges) {
    write_ends(out, edge.from, edge.to);
    out.text("kind", name_of(edge.kind)).optional_text("label", edge_caption(edge));
  }
  out.list("routes");
  for (const Route& route : diagram.routes) {
    write_ends(out, route.from, route.to);
    if (route.via) out.raw("via", fmt::to_string(*route.via));
    out.raw("edges", route.via ? numbers({route.first_edge, route.last_edge}) : numbers({route.first_edge}));
  }
}

/// Numbers each different look, so that it is written once.
class Styles {
 public:
  std::string of(const NodeStyle& style) {
    return number({style.border->rgb, style.line, style.pen_width, style.fill->rgb, false});
  }
  std::string of(const EdgeStyle& style) {
    return number({style.colour->rgb, style.line, style.pen_width, "", has_hollow_head(style)});
  }

  void write(JsonLines& out) const {
    out.list("styles");
    for (const auto& [line, dash, width, fill, hollow] : looks_) {
      out.row().text("line", line).text("dash", name_of(dash)).raw("width", fmt::to_string(width));
      out.optional_text("fill", fill).flag("hollow", hollow);
    }
  }

 private:
  using Look = std::tuple<std::string_view, Dash, float, std::string_view, bool>;

  std::string number(const Look& look) {
    auto found = std::find(looks_.begin(), looks_.end(), look);
    if (found == looks_.end()) found = looks_.insert(found, look);
    return fmt::to_string(found - looks_.begin());
  }

  std::vector<Look> looks_;
};

/// Numbers each different shape and size of box likewise.
class Outlines {
 public:
  std::string of(const Box& box) {
    const Form form{box.style.shape, box.style.pen_width, box.rect.width,
                    box.rect.height, box.list_top,        box.nodes.size() > 1};
    const auto [entry, is_new] = numbers_.try_emplace(form, samples_.size());
    if (is_new) samples_.push_back(&box);
    return fmt::to_string(entry->second);
  }

  void write(JsonLines& out) const {
    out.list("outlines");
    for (const Box* box : samples_) {
      std::vector<std::string> paths;
      for (const Path& outline : outlines_of(*box)) paths.push_back(svg_path(outline, box->rect.at) + "Z");
      out.row().texts("paths", paths);
      if (const auto area = list_area_of(*box)) out.text("list", svg_path(*area, box->rect.at) + "Z");
    }
  }

 private:
  using Form = std::tuple<Shape, float, double, double, double, bool>;

  std::map<Form, std::size_t> numbers_;
  std::vector<const Box*> samples_;
};

void write_scene(JsonLines& out, const Scene& scene) {
  Styles styles;
  Outlines outlines;
  out.list("frames");
  for (const Rect& frame : scene.frames) out.row().raw("rect", rect_of(frame));
  out.list("boxes");
  for (const Box& box : scene.boxes) {
    std::vector<std::string> labels;
    std::ranges::transform(box.texts, std::back_inserter(labels), text_item);
    out.row()
        .raw("rect", rect_of(box.rect))
        .raw("style", styles.of(box.style))
        .raw("nodes", numbers(box.nodes));
    out.raw("outline", outlines.of(box))
        .raw("labels", "[" + join(labels, ",") + "]")
        .flag("copy", box.is_copy);
  }
  out.list("wires");
  for (const Wire& wire : scene.wires) {
    const Stroke stroke = stroke_of(wire);
    out.row().raw("rect", rect_of(bounds_of(wire.path))).raw("style", styles.of(wire.style));
    out.raw("edges", numbers(wire.edges)).text("path", svg_path(stroke.line));
    if (!stroke.head.points.empty()) out.text("head", svg_path(stroke.head) + "Z");
  }
  out.list("captions");
  for (const Text& text : scene.texts) {
    out.row()
        .raw("rect", rect_of(bounds_of(text)))
        .raw("edges", numbers(text.edges))
        .raw("label", text_item(text));
  }
  styles.write(out);
  outlines.write(out);
}

void append_view(std::string& page, const Diagram& diagram, const std::string& layout) {
  const Scene scene = lay_out(diagram, layout);
  page += fmt::format(R"(<script type="application/json" id="{}" data-view>)", name_of(diagram.view));
  const std::size_t start = page.size();
  JsonLines out(std::move(page));
  out.text("view", name_of(diagram.view)).raw("rect", rect_of({{}, scene.width, scene.height}));
  write_nodes(out, diagram);
  write_connections(out, diagram);
  write_scene(out, scene);
  page = std::move(out).finish();
  // Without a `<`, nothing in the data can end its element or open a comment.
  if (const std::size_t first = page.find('<', start); first != std::string::npos) {
    page.replace(first, std::string::npos, replace_all(std::string_view(page).substr(first), "<", "\\u003c"));
  }
  page += "</script>\n";
}

}  // namespace

std::string render_html(const FormatInput& input) {
  const std::size_t slot = page_template.find("<!-- views -->");
  std::string page(page_template.substr(0, slot));
  // Memory that is not used costs nothing, and growing would copy the page.
  constexpr std::size_t ample_item_bytes = 1200;
  page.reserve(page_template.size() +
               ample_item_bytes * (input.diagram.nodes.size() + input.diagram.edges.size()));
  append_view(page, input.diagram, input.layout);
  if (input.other_view) append_view(page, input.other_view(), input.layout);
  return std::move(page.append(page_template.substr(slot)));
}

}  // namespace rabbitmq_graph
