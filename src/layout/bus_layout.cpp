#include "layout/bus_layout.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

#include "layout/boxes.hpp"
#include "layout/bus_boxes.hpp"
#include "layout/chain.hpp"
#include "layout/packing.hpp"
#include "layout/shapes.hpp"

namespace rabbitmq_graph {
namespace {

constexpr double row_gap = 10;
constexpr double stub = 18;  ///< From a box to the upright line beside it.
constexpr double trunk_gap = 16;
constexpr float trunk_width = 2;
constexpr std::size_t max_feeders_beside_hub = 3;
constexpr Gaps hub_gaps{row_gap, 2 * stub + 6, 3 * trunk_gap};

/// Where a bundle's line meets a box at the edge of a subtree.
struct LineEnd {
  Point at;
  std::size_t bundle = 0;
};

/// A part of a tree, with the places where lines enter it or, for feeders, leave it.
struct Subtree {
  Scene scene;
  std::vector<LineEnd> line_ends;
  std::size_t depth = 1;  ///< The boxes in its longest chain.

  void place(Subtree other, Point at) {
    for (const LineEnd& line_end : other.line_ends) line_ends.push_back({line_end.at + at, line_end.bundle});
    depth = std::max(depth, other.depth);
    scene.place(std::move(other.scene), at);
  }

  void add_below(Subtree other) {
    place(std::move(other), {0, scene.boxes.empty() ? 0 : scene.height + row_gap});
  }

  double middle() const { return std::round((line_ends.front().at.y + line_ends.back().at.y) / 2); }
};

Point left_of(const Box& box) { return touch(box, {box.rect.at.x - 1, box.rect.centre().y}); }
Point right_of(const Box& box) { return touch(box, {box.rect.right() + 1, box.rect.centre().y}); }

Path elbow(Point from, double turn, Point to) {
  if (from.y == to.y) return {{from, to}};
  return {{from, {turn, from.y}, {turn, to.y}, to}};
}

class BusDrawer {
 public:
  explicit BusDrawer(const Sketch& sketch)
      : sketch_(sketch), plan_(plan_bus(sketch)), writer_(sketch, plan_) {
    for (std::size_t spot = 0; spot < plan_.spots.size(); ++spot) boxes_.push_back(writer_.box_for(spot));
  }

  Scene build() && {
    std::map<std::string_view, std::vector<std::size_t>> roots_by_frame;
    for (const std::size_t root : plan_.roots)
      roots_by_frame[sketch_.items[plan_.spots[root].item].frame].push_back(root);
    PartsByFrame parts;
    for (const auto& [frame, roots] : roots_by_frame) parts[frame] = trees(roots);
    Scene scene = writer_.badge_key();
    scene.add_below(pack_in_frames(std::move(parts)), trunk_gap);
    return scene;
  }

 private:
  /// Large hubs all take the page's width, so that they stack without gaps.
  PartsByRole trees(const std::vector<std::size_t>& roots) {
    std::vector<Scene> parts(roots.size());
    std::map<std::size_t, std::vector<Subtree>> hubs;
    std::map<std::size_t, double> areas;
    double area = 0;
    for (std::size_t i = 0; i < roots.size(); ++i) {
      const Spot& root = plan_.spots[roots[i]];
      if (root.next_stage || !has_trunk(plan_, root)) {
        parts[i] = root.next_stage ? chain(roots[i]) : with_feeders(roots[i], branch(roots[i])).scene;
        area += area_of(parts[i]);
        continue;
      }
      hubs[i] = branches_of(root);
      for (const Subtree& subtree : hubs[i]) areas[i] += area_of(subtree.scene);
      area += areas[i];
    }
    const double page = page_width(area);
    const double gap = part_gap(page);
    for (auto& [i, subtrees] : hubs) {
      // A half, a third or a quarter of the page, less the gap, lets smaller hubs stand side by side.
      const double across = std::max(1.0, std::floor(page / page_width(areas[i])));
      parts[i] = trunk(roots[i], std::move(subtrees), (page + gap) / across - gap);
    }
    PartsByRole by_role;
    for (std::size_t i = 0; i < roots.size(); ++i) {
      const Spot& root = plan_.spots[roots[i]];
      by_role[root.is_entry ? Role::entry : role_of(sketch_, root.item)].push_back(std::move(parts[i]));
    }
    return by_role;
  }

  Scene chain(std::size_t root) {
    std::vector<Stage> stages;
    for (std::optional spot = root; spot; spot = plan_.spots[*spot].next_stage) {
      const std::vector<std::size_t>& lines = plan_.spots[*spot].lines;
      stages.push_back(
          {with_feeders(*spot, branch(*spot)).scene, lines.empty() ? Wire{} : wire({}, lines.front())});
    }
    return chained(std::move(stages));
  }

  Wire wire(Path path, std::size_t bundle) const {
    return {std::move(path), sketch_.bundles[bundle].style, sketch_.bundles[bundle].edges};
  }

  Box take_box(std::size_t spot) { return std::move(boxes_[spot]); }

  Subtree single(std::size_t index) {
    const Spot& spot = plan_.spots[index];
    Subtree subtree;
    subtree.scene.place(take_box(index), {});
    const Box& box = subtree.scene.boxes.front();
    subtree.line_ends = {
        {spot.is_feeder ? right_of(box) : left_of(box), spot.lines.empty() ? 0 : spot.lines.front()}};
    return subtree;
  }

  /// Boxes of about one width get the same, so that what follows them lines up.
  void even_out(const std::vector<std::size_t>& siblings) {
    std::vector<std::size_t> spots = siblings;
    for (const std::size_t sibling : siblings) {
      spots.insert(spots.end(), plan_.spots[sibling].twins.begin(), plan_.spots[sibling].twins.end());
    }
    const auto width = [&](std::size_t spot) { return boxes_[spot].rect.width; };
    std::sort(spots.begin(), spots.end(), [&](std::size_t a, std::size_t b) { return width(a) > width(b); });
    double shared = 0;
    for (const std::size_t spot : spots) {
      if (shared == 0 || width(spot) < shared * 0.7) shared = width(spot);
      widen(boxes_[spot], shared);
    }
  }

  std::vector<Subtree> branches_of(const Spot& spot) {
    even_out(spot.children);
    std::vector<Subtree> subtrees;
    for (const std::size_t child : spot.children) subtrees.push_back(branch(child));
    return subtrees;
  }

  /// A spot with its twins under it, and all that they send to on their right.
  Subtree branch(std::size_t index) {
    const Spot& spot = plan_.spots[index];
    Subtree senders = single(index);
    for (const std::size_t twin : spot.twins) senders.add_below(single(twin));
    if (spot.children.empty()) return senders;
    Subtree receivers;
    for (Subtree& subtree : branches_of(spot)) receivers.add_below(std::move(subtree));

    const double middle = std::max(senders.middle(), receivers.middle());
    const double gather = senders.scene.width + stub * 2 / 3;
    const double spread = gather + (spot.twins.empty() || spot.children.size() == 1 ? 0 : stub / 2);
    const Point receivers_at{spread + stub, middle - receivers.middle()};
    const Point senders_at{0, middle - senders.middle()};
    Subtree subtree;
    subtree.place(std::move(senders), senders_at);
    if (spot.twins.empty()) {
      const Point start = right_of(subtree.scene.boxes.front());
      for (const LineEnd& line_end : receivers.line_ends) {
        subtree.scene.wires.push_back(
            wire(elbow(start, spread, line_end.at + receivers_at), line_end.bundle));
      }
    } else {
      for (std::size_t i = 0; i < spot.children.size(); ++i) {
        join_twins(subtree.scene, plan_.spots[spot.children[i]].lines, {gather, middle}, spread,
                   receivers.line_ends[i].at + receivers_at);
      }
    }
    subtree.depth = receivers.depth + 1;
    subtree.scene.place(std::move(receivers.scene), receivers_at);
    return subtree;
  }

  /// The lines of all twins meet at one point, and go on together.
  void join_twins(Scene& twins, const std::vector<std::size_t>& lines, Point meeting, double turn,
                  Point end) const {
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const Point start = right_of(twins.boxes[i]);
      Path path = elbow(meeting, turn, end);
      path.points.insert(path.points.begin(), {start, {meeting.x, start.y}});
      twins.wires.push_back(wire(std::move(path), lines[i]));
    }
  }

  Subtree with_feeders(std::size_t root, Subtree tree) {
    const std::vector<std::size_t>& spots = plan_.spots[root].feeders;
    if (spots.empty()) return tree;
    even_out(spots);
    Subtree feeders;
    for (const std::size_t spot : spots) feeders.add_below(single(spot));
    const double middle = std::max(feeders.middle(), tree.middle());
    const double turn = feeders.scene.width + stub * 2 / 3;
    const Point feeders_at{0, middle - feeders.middle()};
    const Point tree_at{turn + stub, middle - tree.middle()};
    Subtree subtree;
    subtree.place(std::move(tree), tree_at);
    for (const LineEnd& line_end : feeders.line_ends) {
      subtree.scene.wires.push_back(
          wire(elbow(line_end.at + feeders_at, turn, subtree.line_ends.front().at), line_end.bundle));
    }
    subtree.scene.place(std::move(feeders.scene), feeders_at);
    return subtree;
  }

  /// A hub below rows of feeders, each row with a line under it that leads to the hub. The hub's box is
  /// first.
  Scene under_feeders(std::size_t root, double width) {
    Scene feeders;
    Point at{stub, 0};
    std::vector<std::size_t> row_of;
    std::vector<double> rails{0};
    for (const std::size_t spot : plan_.spots[root].feeders) {
      const Rect rect = boxes_[spot].rect;
      if (at.x > stub && at.x + rect.width > width) {
        at = {stub, rails.back() + row_gap};
        rails.push_back(0);
      }
      feeders.place(take_box(spot), at);
      at.x += rect.width + row_gap;
      rails.back() = feeders.height + row_gap;
      row_of.push_back(rails.size() - 1);
    }
    Scene scene;
    scene.place(take_box(root), {stub + row_gap, rails.back() + row_gap});
    const Point inlet = left_of(scene.boxes.front());
    for (std::size_t i = 0; i < row_of.size(); ++i) {
      const Point start{feeders.boxes[i].rect.centre().x, feeders.boxes[i].rect.bottom()};
      const double rail = rails[row_of[i]];
      scene.wires.push_back(wire({{start, {start.x, rail}, {0, rail}, {0, inlet.y}, inlet}},
                                 plan_.spots[plan_.spots[root].feeders[i]].lines.front()));
    }
    scene.place(std::move(feeders), {});
    return scene;
  }

  /// The hub on top, a trunk along the top of each band of columns, and a spine down the left of each column.
  Scene trunk(std::size_t root, std::vector<Subtree> subtrees, double width) {
    const bool has_few_feeders = plan_.spots[root].feeders.size() <= max_feeders_beside_hub;
    Scene scene = has_few_feeders ? with_feeders(root, single(root)).scene : under_feeders(root, width);
    const Rect hub = scene.boxes.front().rect;
    // Longer chains go last, where they widen fewer columns.
    const auto length = [](const Subtree& subtree) { return std::max<std::size_t>(2, subtree.depth); };
    std::stable_sort(subtrees.begin(), subtrees.end(),
                     [&](const auto& a, const auto& b) { return length(a) < length(b); });
    std::vector<Size> sizes;
    sizes.reserve(subtrees.size());
    for (const Subtree& subtree : subtrees) sizes.push_back(subtree.scene);
    const Point origin{stub + trunk_gap, scene.height + 2 * trunk_gap};
    const std::vector<Point> corners = in_columns(sizes, width - origin.x, hub_gaps);

    const double first_rail = origin.y - trunk_gap;
    const Point outlet{hub.centre().x, hub.bottom()};
    const auto start_wire = [&](std::vector<Point> points) {
      EdgeStyle style = style_of(Edge{});
      style.arrow = Arrow::none;
      style.pen_width = trunk_width;
      return Wire{{std::move(points)}, style};
    };
    std::vector<Wire> spines;
    double rail = first_rail;
    for (std::size_t i = 0; i < subtrees.size(); ++i) {
      const Point at = origin + corners[i];
      const double x = at.x - stub;
      if (i == 0 || corners[i].x != corners[i - 1].x ||
          corners[i].y - corners[i - 1].y - sizes[i - 1].height > row_gap) {
        rail = at.y - trunk_gap;
        std::vector<Point> way{outlet, {outlet.x, first_rail}};
        if (rail != first_rail) way.insert(way.end(), {{0, first_rail}, {0, rail}});
        way.insert(way.end(), 2, {x, rail});
        spines.push_back(start_wire(std::move(way)));
      }
      for (const LineEnd& line_end : subtrees[i].line_ends) {
        const Point end = line_end.at + at;
        scene.wires.push_back(wire({{{x, end.y}, end}}, line_end.bundle));
        const Indexes edges = sketch_.bundles[line_end.bundle].edges;
        spines.back().edges.insert(spines.back().edges.end(), edges.begin(), edges.end());
        spines.back().path.points.back().y = end.y;
      }
      scene.place(std::move(subtrees[i].scene), at);
    }
    std::ranges::move(spines, std::back_inserter(scene.wires));
    return scene;
  }

  const Sketch& sketch_;
  BusPlan plan_;
  BusBoxWriter writer_;
  std::vector<Box> boxes_;
};

}  // namespace

Scene bus_layout(const Diagram& diagram) { return BusDrawer(folded_sketch(diagram)).build(); }

}  // namespace rabbitmq_graph
