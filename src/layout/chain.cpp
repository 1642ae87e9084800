#include "layout/chain.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "layout/packing.hpp"

namespace rabbitmq_graph {
namespace {

constexpr double stage_gap = 18;
constexpr double spine_inset = 27;  ///< Within the top and the bottom of the narrowest box.
constexpr double max_single_column = 900;

double column_height(const std::vector<Stage>& stages) {
  double area = 0;
  double height = 0;
  for (const Stage& stage : stages) {
    area += area_of(stage.scene);
    height += stage.scene.height + stage_gap;
  }
  return height / std::ceil(height / std::max(max_single_column, 1.5 * area / page_width(area)));
}

}  // namespace

Scene chained(std::vector<Stage> stages) {
  const double height = column_height(stages);
  Scene scene;
  Point at{0, stage_gap};
  Point outlet;
  for (Stage& stage : stages) {
    const Rect box = stage.scene.boxes.front().rect;
    std::vector<Point>& way = stage.inlet.path.points = {outlet};
    if (!scene.boxes.empty() && at.y > height) {
      const double riser = scene.width + stage_gap;
      way.insert(way.end(), {{outlet.x, at.y}, {riser, at.y}, {riser, 0}});
      scene.height = std::max(scene.height, at.y);
      at = {riser + stage_gap, stage_gap};
      way.push_back({at.x + box.at.x + spine_inset, 0});
    }
    const Point inlet = at + box.at + Point{spine_inset, 0};
    // Feeders push the first box to the right.
    if (way.size() == 1 && outlet.x != inlet.x) {
      way.insert(way.end(), {{outlet.x, at.y - stage_gap + 4}, {inlet.x, at.y - stage_gap + 4}});
    }
    way.push_back(inlet);
    if (!scene.boxes.empty()) scene.wires.push_back(std::move(stage.inlet));
    outlet = inlet + Point{0, box.height};
    const double next = at.y + stage.scene.height + stage_gap;
    scene.place(std::move(stage.scene), at);
    at.y = next;
  }
  return scene;
}

}  // namespace rabbitmq_graph
