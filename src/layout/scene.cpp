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

Part Scene::place(Scene part, Point at) {
  const Counts before = counts();
  append(frames, part.frames);
  append(boxes, part.boxes);
  append(texts, part.texts);
  append(wires, part.wires);
  const Part placed{part, before, counts()};
  if (at != Point{}) shift(placed, at);
  width = std::max(width, at.x + part.width);
  height = std::max(height, at.y + part.height);
  return placed;
}

void Scene::shift(const Part& part, Point by) {
  for (std::size_t i = part.begin.frames; i < part.end.frames; ++i) frames[i].at += by;
  for (std::size_t i = part.begin.boxes; i < part.end.boxes; ++i) boxes[i].rect.at += by;
  for (std::size_t i = part.begin.texts; i < part.end.texts; ++i) texts[i].at += by;
  for (std::size_t i = part.begin.wires; i < part.end.wires; ++i) {
    for (Point& point : wires[i].path.points) point += by;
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
