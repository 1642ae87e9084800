#include "layout/layer_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "layout/boxes.hpp"
#include "layout/layer_plan.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr double least_row_gap = 40;
constexpr double arrow_room = 10;   ///< A line is upright for its last stretch.
constexpr double corner_room = 14;  ///< No line meets a box at its corner.
constexpr double port_pitch = 16;

std::vector<Text> what_arrives(const Sketch& sketch, const SketchItem& item) {
  std::vector<Text> lines;
  for (const std::size_t index : item.in) {
    const Bundle& bundle = sketch.bundles[index];
    // With one sender its line says enough; a line from a box to itself is not drawn.
    if (item.in.size() == 1 && bundle.from != bundle.to) {
      add_labels(bundle, lines);
    } else {
      const std::string sender = join(title_lines(sketch.node_of(bundle.from)), " ");
      add_reference(reference_to(sketch, bundle, false, sender), bundle, lines);
    }
  }
  return lines;
}

class LayerDrawer {
 public:
  LayerDrawer(const Sketch& sketch, double width) : sketch_(sketch) {
    std::vector<double> widths;
    for (const SketchItem& item : sketch.items) {
      scene_.boxes.push_back(make_box(sketch.diagram, item.nodes, {what_arrives(sketch, item)}));
      widths.push_back(scene_.boxes.back().rect.width);
    }
    plan_ = plan_layers(sketch, widths, width);
  }

  Scene draw() && {
    place_rows();
    place_ports();
    for (std::size_t bundle = 0; bundle < plan_.ways.size(); ++bundle) {
      if (plan_.ways[bundle].size() > 1) add_wire(bundle);
    }
    double left = plan_.slots.front().x;
    for (const Slot& slot : plan_.slots) left = std::min(left, std::floor(slot.x - slot.width / 2));
    for (const Slot& slot : plan_.slots)
      scene_.width = std::max(scene_.width, slot.x + slot.width / 2 - left);
    scene_.shift({-left, 0});
    return std::move(scene_);
  }

 private:
  /// A place where lines meet a box: its item, whether on top, and the slot that they come from. All lines
  /// that leave by one side share a port, for which the item stands as that slot.
  using Port = std::tuple<std::size_t, bool, std::size_t>;

  /// Lines that go far sideways need a wider gap, or they would run along each other.
  double gap_below(std::size_t row) const {
    double sideways = 0;
    for (const std::size_t index : plan_.rows[row]) {
      for (const std::size_t neighbour : plan_.slots[index].neighbours) {
        if (plan_.slots[neighbour].row > row)
          sideways += std::abs(plan_.slots[neighbour].x - plan_.slots[index].x);
      }
    }
    return std::round(least_row_gap + std::min(60.0, sideways / 70));
  }

  void place_rows() {
    for (std::size_t row = 0; row < plan_.rows.size(); ++row) {
      const double top = row == 0 ? 0 : scene_.height + gap_below(row - 1);
      for (const std::size_t index : plan_.rows[row]) {
        if (!plan_.slots[index].item) continue;
        Rect& rect = scene_.boxes[index].rect;
        rect.at = {plan_.slots[index].x - rect.width / 2, top};
        scene_.height = std::max(scene_.height, rect.bottom());
      }
      bands_.emplace_back(top, scene_.height);
    }
  }

  bool leads_down(const std::vector<std::size_t>& way) const {
    return plan_.slots[way.front()].row < plan_.slots[way.back()].row;
  }
  Port outlet(const std::vector<std::size_t>& way) const {
    return {way.front(), !leads_down(way), way.front()};
  }
  Port inlet(const std::vector<std::size_t>& way) const {
    return {way.back(), leads_down(way), way.end()[-2]};
  }

  /// Along each side in the order of where their lines come from, so that those do not cross at the box.
  void place_ports() {
    std::map<std::pair<std::size_t, bool>, std::map<std::pair<double, std::size_t>, Port>> sides;
    for (const auto& way : plan_.ways) {
      if (way.size() < 2) continue;
      for (const Port& port : {outlet(way), inlet(way)}) {
        const auto [item, on_top, far] = port;
        sides[{item, on_top}].emplace(std::pair(plan_.slots[far].x, far), port);
      }
    }
    for (const auto& [side, ports] : sides) {
      const Rect& rect = scene_.boxes[side.first].rect;
      const auto count = static_cast<double>(ports.size());
      const double pitch = std::min(port_pitch, (rect.width - 2 * corner_room) / count);
      double x = rect.centre().x - pitch * (count - 1) / 2;
      for (const auto& entry : ports)
        ports_[entry.second] = {std::round(std::exchange(x, x + pitch)),
                                side.second ? rect.at.y : rect.bottom()};
    }
  }

  /// Upright through each row, and in an S between two rows.
  void add_wire(std::size_t bundle) {
    const std::vector<std::size_t>& way = plan_.ways[bundle];
    const bool down = leads_down(way);
    const Point end = ports_.at(inlet(way));
    std::vector<Point> points{ports_.at(outlet(way))};
    const auto curve_to = [&](Point to) {
      const Point from = points.back();
      const double middle = (from.y + to.y) / 2;
      points.insert(points.end(), {{from.x, middle}, {to.x, middle}, to});
    };
    for (std::size_t i = 1; i < way.size(); ++i) {
      const auto [left_top, left_bottom] = bands_[plan_.slots[way[i - 1]].row];
      const auto [top, bottom] = bands_[plan_.slots[way[i]].row];
      const bool arrives = i + 1 == way.size();
      const double early = arrives ? arrow_room : 0;
      curve_to({points.back().x, down ? left_bottom : left_top});
      curve_to({arrives ? end.x : plan_.slots[way[i]].x, down ? top - early : bottom + early});
    }
    const Point last = points.back();
    points.insert(points.end(), {last, last, end});
    const Bundle& drawn = sketch_.bundles[bundle];
    scene_.wires.push_back({{std::move(points), true}, drawn.style, drawn.edges});
  }

  const Sketch& sketch_;
  LayerPlan plan_;
  Scene scene_;
  std::vector<std::pair<double, double>> bands_;  ///< Each row's top and bottom.
  std::map<Port, Point> ports_;
};

}  // namespace

Scene layer_layout(const Sketch& sketch, double width) { return LayerDrawer(sketch, width).draw(); }

}  // namespace rabbitmq_graph
