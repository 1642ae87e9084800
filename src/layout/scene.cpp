#include "rabbitmq_graph/layout/scene.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace rabbitmq_graph {
namespace {

template <typename Element>
void append(std::vector<Element>& to, std::vector<Element>& from) {
  if (to.capacity() == 0) {
    to = std::move(from);
  } else {
    to.insert(to.end(), std::make_move_iterator(from.begin()), std::make_move_iterator(from.end()));
  }
}

}  // namespace

void Scene::place(Scene part, Point at) {
  for (Rect& frame : part.frames) frame.at = frame.at + at;
  for (Box& box : part.boxes) box.rect.at = box.rect.at + at;
  for (Text& text : part.texts) text.at = text.at + at;
  for (Wire& wire : part.wires) {
    for (Point& point : wire.path.points) point = point + at;
  }
  append(frames, part.frames);
  append(boxes, part.boxes);
  append(texts, part.texts);
  append(wires, part.wires);
  width = std::max(width, at.x + part.width);
  height = std::max(height, at.y + part.height);
}

void Scene::place(Box box, Point at) {
  box.rect.at = at;
  width = std::max(width, box.rect.right());
  height = std::max(height, box.rect.bottom());
  boxes.push_back(std::move(box));
}

void Scene::reserve(const std::vector<Scene>& parts) {
  std::size_t box_count = boxes.size();
  std::size_t wire_count = wires.size();
  for (const Scene& part : parts) {
    box_count += part.boxes.size();
    wire_count += part.wires.size();
  }
  boxes.reserve(box_count);
  wires.reserve(wire_count);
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
