#include "rabbitmq_graph/layout/svg_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iterator>
#include <utility>

#include "layout/shapes.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

std::string path_data(const Path& path, bool closed) {
  std::string data = "M";
  for (std::size_t i = 0; i < path.points.size(); ++i) {
    if (i > 0) data += i == 1 && path.curved ? 'C' : ' ';
    data.append(short_number(path.points[i].x)).append(",").append(short_number(path.points[i].y));
  }
  return closed ? data + 'Z' : data;
}

/// Graphviz can draw a scene only as one background, in which a box is no element of its own.
class SvgWriter {
 public:
  explicit SvgWriter(const Diagram& diagram) : diagram_(diagram) {}

  std::string write(const Scene& scene) && {
    print(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}pt" height="{1}pt" viewBox="0 0 {0} {1}")"
          R"( font-family="{2}" xml:space="preserve">)"
          "\n"
          R"(<rect class="paper" width="{0}" height="{1}" fill="{3}"/>)"
          "\n",
          scene.width, scene.height, font_family, paper);
    for (const Rect& frame : scene.frames) {
      start_path(rounded_rectangle(frame, frame_radius), true);
      print(R"( class="frame" fill="{}" stroke="{}"/>)"
            "\n",
            frame_fill, frame_border);
    }
    for (const Wire& wire : scene.wires) draw(wire);
    for (const Box& box : scene.boxes) draw(box);
    for (const Text& text : scene.texts) draw(text, {});
    return std::move(out_ += "</svg>\n");
  }

 private:
  template <typename... Values>
  void print(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(std::back_inserter(out_), format, std::forward<Values>(values)...);
  }

  std::string name_of_node(std::size_t index) const {
    const Node& node = diagram_.nodes[index];
    return escape_markup(visible(node.ref.name.empty() ? node.label : node.ref.name));
  }

  void start_path(const Path& path, bool closed) { print(R"(<path d="{}")", path_data(path, closed)); }

  void end_path(std::string_view fill, std::string_view colour, Dash line = Dash::solid, float width = 1) {
    print(R"( fill="{}" stroke="{}")", fill, colour);
    if (line != Dash::solid) print(R"( stroke-dasharray="{}")", line == Dash::dashed ? "5,2" : "1,4");
    if (width != 1) print(R"( stroke-width="{}")", width);
    out_ += "/>";
  }

  void draw(const Wire& wire) {
    const Stroke stroke = stroke_of(wire);
    const EdgeStyle& style = wire.style;
    out_ += wire.edges.empty() ? "<g>" : R"(<g class="edge">)";
    // A trunk has no arrow, and is the way to many boxes.
    if (!wire.edges.empty() && style.arrow != Arrow::none) {
      const Edge& edge = diagram_.edges[wire.edges.front()];
      print("<title>{} → {}</title>", name_of_node(edge.from), name_of_node(edge.to));
    }
    start_path(stroke.line, false);
    end_path("none", style.colour->rgb, style.line, style.pen_width);
    if (!stroke.head.points.empty()) {
      start_path(stroke.head, true);
      end_path(has_hollow_head(style) ? paper : style.colour->rgb, style.colour->rgb);
    }
    out_ += "</g>\n";
  }

  void start_group(const Box& box) {
    if (box.nodes.empty()) {
      out_ += R"(<g class="sample">)";
      return;
    }
    print(R"(<g class="node {}" data-nodes="{}"><title>)",
          name_of(diagram_.nodes[box.nodes.front()].ref.kind), fmt::join(box.nodes, " "));
    for (const std::size_t node : box.nodes)
      print("{}{}", node == box.nodes.front() ? "" : "\n", name_of_node(node));
    out_ += "</title>";
  }

  void draw(const Box& box) {
    start_group(box);
    for (const Path& outline : outlines_of(box)) {
      start_path(outline, true);
      end_path(box.style.fill->rgb, box.style.border->rgb, box.style.line, box.style.pen_width);
    }
    if (const auto area = list_area_of(box)) {
      start_path(*area, true);
      print(R"( class="list" fill="{}" fill-opacity="0.72"/>)", paper);
    }
    for (const Text& text : box.texts) draw(text, box.rect.at);
    for (const Text& text : hidden_texts_of(box)) draw(text, box.rect.at, R"( class="hidden" opacity="0")");
    out_ += "</g>\n";
  }

  void draw(const Text& text, Point origin, std::string_view attributes = "") {
    if (text.text.empty()) return;
    print(R"(<text x="{}" y="{}" font-size="{}" fill="{}"{}{}{})", short_number(origin.x + text.at.x),
          short_number(origin.y + text.at.y), text.font.size, text.colour,
          text.centred ? R"( text-anchor="middle")" : "", text.font.bold ? R"( font-weight="bold")" : "",
          attributes);
    if (text.refers_to) print(R"( data-nodes="{}")", *text.refers_to);
    print(">{}</text>", escape_markup(text.text));
  }

  const Diagram& diagram_;
  std::string out_;
};

}  // namespace

std::string svg_outline(const Box& box) { return path_data(outlines_of(box).back(), true); }

std::string svg_of(const Scene& scene, const Diagram& diagram) { return SvgWriter(diagram).write(scene); }

}  // namespace rabbitmq_graph
