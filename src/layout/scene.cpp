#include "rabbitmq_graph/layout/scene.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace rabbitmq_graph {

namespace {

template <typename Element>
void append(std::vector<Element>& to, std::vector<Element>& from) {
  to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
}

}  // namespace

void Scene::place(Scene part, Point at) {
  part.shift(at);
  append(frames, part.frames);
  append(boxes, part.boxes);
  append(texts, part.texts);
  append(wires, part.wires);
  width = std::max(width, at.x + part.width);
  height = std::max(height, at.y + part.height);
}

void Scene::add_below(Scene part, double gap) {
  if (part.height > 0) place(std::move(part), {0, height > 0 ? height + gap : 0});
}

void Scene::shift(Point by) {
  for (Rect& frame : frames) frame.at += by;
  for (Box& box : boxes) box.rect.at += by;
  for (Text& text : texts) text.at += by;
  for (Wire& wire : wires) {
    for (Point& point : wire.path.points) point += by;
  }
}

void Scene::place(Box box, Point at) {
  box.rect.at = at;
  width = std::max(width, box.rect.right());
  height = std::max(height, box.rect.bottom());
  boxes.push_back(std::move(box));
}

void Scene::write(const std::vector<std::string>& lines, Text style, Point at) {
  for (const std::string& line : lines) {
    style.text = line;
    style.at = {at.x, at.y + baseline(style.font)};
    texts.push_back(style);
    at.y += style.font.line_height;
    width = std::max(width, at.x + text_width(line, style.font) / (style.centred ? 2 : 1));
    height = std::max(height, at.y);
  }
}

}  // namespace rabbitmq_graph
