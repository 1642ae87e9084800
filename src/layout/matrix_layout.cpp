#include "layout/matrix_layout.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "layout/boxes.hpp"
#include "layout/shapes.hpp"

namespace rabbitmq_graph {
namespace {

constexpr double matrix_row_gap = 8;
constexpr double port_offset = 9;  ///< Of a box's two lines from its middle.
constexpr double chip_height = 14;
constexpr Colour grid_grey{"gray60", "#9aa3af"};

/// All edges from one item to another.
struct Crossing {
  std::vector<std::size_t> edges;
  std::size_t count = 0;
  bool is_guess = true;  ///< Whether all of them are.
};

using Crossings = std::map<std::pair<std::size_t, std::size_t>, Crossing>;

Crossings crossings_of(const Sketch& sketch) {
  Crossings crossings;
  for (const Bundle& bundle : sketch.bundles) {
    Crossing& crossing = crossings[{bundle.from, bundle.to}];
    for (const std::size_t edge : bundle.edges) {
      crossing.edges.push_back(edge);
      crossing.is_guess &= bundle.kind == ConnectionKind::sends && bundle.style.line == Dash::dashed;
      crossing.count += std::max<std::size_t>(1, sketch.diagram.edges[edge].count);
    }
  }
  return crossings;
}

/// Darker for a larger share of the largest count, so that the heavy traffic shows from afar.
Box count_chip(const Crossing& crossing, std::size_t largest, double width) {
  const std::size_t count = crossing.count;
  static constexpr std::array<Colour, 3> shades{{{"", "#ffffff"}, {"", "#dbe5f6"}, {"", "#aec4ea"}}};
  Box chip{{{}, width, chip_height},
           {Shape::oval, &shades[(count - 1) * shades.size() / largest], &grid_grey}};
  if (crossing.is_guess) chip.style = {Shape::oval, chip.style.fill, &black, Dash::dashed};
  chip.texts.push_back({std::to_string(count), {width / 2, baseline(detail_font) + 0.5}, detail_font, true});
  return chip;
}

Scene column_of_boxes(const Sketch& sketch) {
  Scene scene;
  for (const SketchItem& item : sketch.items) {
    Box box = make_box(sketch.diagram, item.nodes, {.joins_captions = true});
    scene.place(std::move(box), {0, scene.boxes.empty() ? 0 : scene.height + matrix_row_gap});
  }
  for (Box& box : scene.boxes) widen(box, scene.width);
  return scene;
}

}  // namespace

Scene matrix_layout(const Sketch& sketch) {
  Scene scene = column_of_boxes(sketch);
  const Crossings crossings = crossings_of(sketch);
  std::size_t largest = 1;
  for (const auto& entry : crossings) largest = std::max(largest, entry.second.count);
  const double chip_width = 2 * std::ceil(text_width(std::to_string(largest), detail_font) / 2) + 8;
  // A few lanes may as well have room.
  const double pitch = std::max(chip_width + 2, std::floor(560 / static_cast<double>(sketch.items.size())));

  std::vector<double> lanes;
  double next_lane = scene.width + 24 + chip_width / 2;
  for (const SketchItem& item : sketch.items)
    lanes.push_back(std::exchange(next_lane, next_lane + (item.in.empty() ? 0 : pitch)));

  const auto port = [&](std::size_t item, double offset) {
    const Box& box = scene.boxes[item];
    return Point{box.rect.right(), box.rect.centre().y + offset};
  };
  for (const auto& [ends, crossing] : crossings) {
    const Point start = port(ends.first, -port_offset);
    const Point end = port(ends.second, port_offset);
    const Point meeting{lanes[ends.second], start.y};
    scene.wires.push_back({{{start, meeting, {meeting.x, end.y}, end}}, {&grid_grey}, crossing.edges});
    scene.place(count_chip(crossing, largest, chip_width), meeting - Point{chip_width, chip_height} * 0.5);
  }
  scene.write(
      {"Each count is of the connections from the box at its left to the box that its upright line enters."},
      {.colour = muted_ink}, {0, scene.height + 2 * matrix_row_gap});
  return scene;
}

}  // namespace rabbitmq_graph
