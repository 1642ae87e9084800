#include "rabbitmq_graph/layout/painter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "layout/child_process.hpp"
#include "layout/graphviz.hpp"
#include "layout/shapes.hpp"
#include "rabbitmq_graph/error.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::chrono::minutes time_limit{5};
constexpr std::string_view list_veil = "#ffffffb8";
constexpr std::string_view no_colour = "#ffffff00";
constexpr std::string_view unseen_ink = "#00000001";  // Graphviz leaves out text that is wholly transparent.

/// A scene in xdot, Graphviz's language of drawing operations. Its strings carry their length, so that no
/// name needs escaping and none can be taken for markup.
class Xdot {
 public:
  Xdot(const Scene& scene, Picture picture, double scale)
      : height_(scene.height), picture_(picture), sharpen_(picture == Picture::png && scale == 1) {
    pen(paper, Dash::solid, 0);
    fill({{{0, 0}, {scene.width, 0}, {scene.width, scene.height}, {0, scene.height}}}, paper);
    pen(frame_border, Dash::solid, 1);
    for (const Rect& frame : scene.frames) fill(rounded_rectangle(frame, frame_radius), frame_fill);
    for (const Wire& wire : scene.wires) draw(wire);
    for (const Box& box : scene.boxes) draw(box);
    for (const Text& text : scene.texts) draw(text, {});
  }

  std::string operations() && { return std::move(out_); }

 private:
  void draw(const Wire& wire) {
    const Stroke stroke = stroke_of(wire);
    const EdgeStyle& style = wire.style;
    pen(style.colour->rgb, style.line, style.pen_width);
    trace(stroke.line.curved ? 'B' : 'L', stroke.line);
    if (stroke.head.points.empty()) return;
    pen(style.colour->rgb, Dash::solid, 1);
    fill(stroke.head, has_hollow_head(style) ? paper : style.colour->rgb);
  }

  void draw(const Box& box) {
    pen(box.style.border->rgb, box.style.line, box.style.pen_width);
    for (const Path& outline : outlines_of(box)) fill(outline, box.style.fill->rgb);
    if (const auto area = list_area_of(box)) {
      choose('c', colour_, no_colour);
      fill(*area, list_veil);
    }
    for (const Text& text : box.texts) draw(text, box.rect.at);
    if (picture_ == Picture::png) return;
    for (Text& text : hidden_texts_of(box)) {
      text.colour = unseen_ink;
      draw(text, box.rect.at);
    }
  }

  void draw(const Text& text, Point origin) {
    if (text.text.empty()) return;
    choose('c', colour_, text.colour);
    if (text.font.size != font_.size) {
      fmt::format_to(std::back_inserter(out_), "F {} {} -{} ", text.font.size, font_family.size(),
                     font_family);
    }
    if (text.font.bold != font_.bold) out_ += text.font.bold ? "t 1 " : "t 0 ";
    font_ = text.font;
    // Graphviz raises text that Pango has measured.
    const double drop = text.font.size * 0.19;
    out_ += "T ";
    add(origin + text.at + Point{0, drop});
    out_ += text.centred ? "0 0 " : "-1 0 ";
    add(text.text);
    // Newer Graphviz leaves backslashes out of a string's length, and so reads on. Give it blanks to read.
    out_.append(static_cast<std::size_t>(std::count(text.text.begin(), text.text.end(), '\\')), ' ');
  }

  void pen(std::string_view colour, Dash line, float width) {
    choose('c', colour_, colour);
    choose('S', line_, name_of(line));
    if (width == pen_width_) return;
    pen_width_ = width;
    out_ += "S ";
    add(fmt::format("setlinewidth({})", width));
  }

  void fill(const Path& path, std::string_view colour) {
    choose('C', fill_, colour);
    trace(path.curved ? 'b' : 'P', path);
  }

  void trace(char operation, const Path& path) {
    fmt::format_to(std::back_inserter(out_), "{} {} ", operation, path.points.size());
    // A line one pixel wide is sharp only through the middle of its pixels.
    const double shift = sharpen_ && pen_width_ == 1 ? 0.5 : 0;
    for (const Point point : path.points) add(point + Point{shift, shift});
  }

  void choose(char operation, std::string_view& current, std::string_view wanted) {
    if (current == wanted) return;
    current = wanted;
    out_ += {operation, ' '};
    add(wanted);
  }

  void add(std::string_view text) { fmt::format_to(std::back_inserter(out_), "{} -{} ", text.size(), text); }

  void add(Point point) {
    for (const double value : {point.x, height_ - point.y}) out_.append(short_number(value)) += ' ';
  }

  std::string out_;
  double height_;
  Picture picture_;
  bool sharpen_;
  std::string_view colour_;
  std::string_view fill_;
  std::string_view line_;
  float pen_width_ = -1;
  Font font_;
};

}  // namespace

std::string paint(const Scene& scene, Picture picture, double scale) {
  const std::string format = picture == Picture::png ? "png" : "pdf";
  ChildResult result = run_in_child(
      [&](std::FILE* stream) {
        Graphviz graphviz(Graphviz::Fonts::pango);
        Graphviz::set(graphviz.graph(), "_background", Xdot(scene, picture, scale).operations());
        Graphviz::set(graphviz.graph(), "pad", "0");
        Graphviz::set(graphviz.graph(), "margin", "0");
        Graphviz::set(graphviz.graph(), "dpi", fmt::to_string(72 * scale));
        graphviz.lay_out("nop2");
        Graphviz::set(graphviz.graph(), "_background", "");  // It has been parsed, and is large.
        graphviz.render(format, stream);
      },
      time_limit);
  if (result.succeeded && result.bytes.empty()) result = {false, "it wrote nothing"};
  if (!result.succeeded) {
    throw Error("Graphviz could not draw the {} ({}); try --format=html, or draw less with --focus", format,
                result.bytes);
  }
  return std::move(result.bytes);
}

}  // namespace rabbitmq_graph
