#include "layout/engine_layout.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "layout/boxes.hpp"
#include "layout/flow_order.hpp"
#include "layout/packing.hpp"
#include "layout/placement.hpp"
#include "layout/shapes.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr double label_width = 220;
constexpr Size label_margin{8, 2};

/// Items that Graphviz places in one run.
struct Island {
  std::vector<std::size_t> items;
  std::vector<std::size_t> bundles;
  std::vector<std::string_view> clusters;  ///< Its vhosts, when lines cross from one frame to another.
};

/// Graphviz's own packing drops edge labels, so each connected part is placed alone. Frames that a line
/// leaves go into one run, as clusters.
std::vector<Island> islands_of(const Sketch& sketch) {
  std::map<std::string_view, std::size_t> open_frames;
  for (const Bundle& bundle : sketch.bundles) {
    if (sketch.items[bundle.from].frame == sketch.items[bundle.to].frame) continue;
    for (const std::size_t end : {bundle.from, bundle.to}) open_frames.emplace(sketch.items[end].frame, end);
  }
  open_frames.erase("");
  std::vector<std::pair<std::size_t, std::size_t>> framed_together;
  for (std::size_t item = 0; item < sketch.items.size(); ++item) {
    const auto open = open_frames.find(sketch.items[item].frame);
    if (open != open_frames.end()) framed_together.emplace_back(item, open->second);
  }
  const std::vector<std::size_t> leader = connected_parts(sketch, std::move(framed_together));

  std::vector<Island> islands;
  std::map<std::size_t, std::size_t> island_of;
  for (std::size_t item = 0; item < leader.size(); ++item) {
    const auto [found, is_new] = island_of.emplace(leader[item], islands.size());
    if (is_new) islands.emplace_back();
    Island& island = islands[found->second];
    island.items.push_back(item);
    island.bundles.insert(island.bundles.end(), sketch.items[item].out.begin(), sketch.items[item].out.end());
  }
  for (const auto& [frame, item] : open_frames) islands[island_of[leader[item]]].clusters.push_back(frame);
  return islands;
}

/// Centred on x = 0.
Scene label_of(const Bundle& bundle) {
  Scene scene;
  for (const Label& label : bundle.labels) {
    scene.write(wrap(label.text, detail_font, label_width),
                {.centred = true, .colour = label.colour, .edges = bundle.edges}, {0, scene.height});
  }
  return scene;
}

std::size_t position_in(const std::vector<std::size_t>& sorted, std::size_t value) {
  return static_cast<std::size_t>(std::lower_bound(sorted.begin(), sorted.end(), value) - sorted.begin());
}

Puzzle puzzle_of(const Sketch& sketch, const Island& island, const std::vector<Box>& boxes,
                 const std::vector<std::size_t>& order) {
  Puzzle puzzle;
  std::map<std::string_view, std::size_t> frames;
  for (const std::string_view vhost : island.clusters) {
    frames.emplace(vhost, frames.size());
    puzzle.frame_titles.push_back(frame_title(vhost));
  }
  for (const std::size_t item : island.items) {
    Puzzle::Piece& piece = puzzle.pieces.emplace_back();
    piece.size = {boxes[item].rect.width, boxes[item].rect.height};
    if (const auto frame = frames.find(sketch.items[item].frame); frame != frames.end())
      piece.frame = frame->second;
  }
  for (const std::size_t index : island.bundles) {
    const Bundle& bundle = sketch.bundles[index];
    const Size half = label_of(bundle);
    const Size label{2 * half.width + label_margin.width, half.height + label_margin.height};
    puzzle.lines.push_back({position_in(island.items, bundle.from), position_in(island.items, bundle.to),
                            bundle.labels.empty() ? Size{} : label, order[bundle.to] < order[bundle.from]});
  }
  return puzzle;
}

bool crosses(const std::vector<Point>& curve, const Rect& area) {
  constexpr int samples = 40;
  for (std::size_t i = 0; i + 3 < curve.size(); i += 3) {
    for (int sample = 0; sample <= samples; ++sample) {
      const double t = static_cast<double>(sample) / samples;
      const double s = 1 - t;
      const Point at = curve[i] * (s * s * s) + curve[i + 1] * (3 * s * s * t) +
                       curve[i + 2] * (3 * s * t * t) + curve[i + 3] * (t * t * t);
      if (at.x > area.at.x && at.x < area.right() && at.y > area.at.y && at.y < area.bottom()) return true;
    }
  }
  return false;
}

/// Graphviz routes lines through a frame's title, so it goes to the first place along the top that is free.
Point title_corner(Size title, const Rect& frame, const Placement& placement) {
  const Point left = frame.at + Point{frame_padding, frame_padding / 2};
  for (Point at = left; at.x + title.width + frame_padding <= frame.right(); at.x += 2 * frame_padding) {
    const Rect area{at - Point{4, 0}, title.width + 8, title.height};
    if (std::ranges::none_of(placement.curves, [&](const auto& curve) { return crosses(curve, area); }))
      return at;
  }
  return left;
}

Scene scene_of(const Sketch& sketch, const Island& island, std::vector<Box>& boxes, Placement placement) {
  Scene scene{{std::ceil(placement.width), std::ceil(placement.height)}, placement.frames};
  for (std::size_t i = 0; i < placement.frames.size(); ++i) {
    Scene title = frame_title(island.clusters[i]);
    const Point at = title_corner(title, placement.frames[i], placement);
    scene.place(std::move(title), at);
  }
  for (std::size_t i = 0; i < island.items.size(); ++i) {
    Box& box = boxes[island.items[i]];
    const Point corner = placement.centres[i] - Point{box.rect.width, box.rect.height} * 0.5;
    box.rect.at = {std::round(corner.x), std::round(corner.y)};
    scene.place(box, box.rect.at);
  }
  for (std::size_t i = 0; i < island.bundles.size(); ++i) {
    const Bundle& bundle = sketch.bundles[island.bundles[i]];
    Scene label = label_of(bundle);
    const Point at = placement.label_centres[i] - Point{0, label.height / 2};
    scene.place(std::move(label), at);
    // Graphviz stops at each box's rectangle, which a sloped or rounded side lies within.
    std::vector<Point>& lead = placement.curves[2 * i];
    std::vector<Point>& rest = placement.curves[2 * i + 1];
    Point& start = (lead.empty() ? rest : lead).front();
    start = touch(boxes[bundle.from], start);
    rest.back() = touch(boxes[bundle.to], rest.back());
    EdgeStyle headless = bundle.style;
    headless.arrow = Arrow::none;
    if (!lead.empty()) scene.wires.push_back({{std::move(lead), true}, headless, bundle.edges});
    scene.wires.push_back({{std::move(rest), true}, bundle.style, bundle.edges});
  }
  return scene;
}

}  // namespace

Scene engine_layout(const Sketch& sketch, const std::string& engine, std::chrono::seconds limit,
                    double max_width) {
  const std::vector<Island> islands = islands_of(sketch);
  const bool knows_clusters = engine == "dot" || engine == "fdp";
  std::vector<Box> boxes(sketch.items.size());
  std::vector<Puzzle> puzzles;
  const std::vector<std::size_t> order = flow_order(sketch);
  for (Island island : islands) {
    const bool lacks_frames = !knows_clusters && !island.clusters.empty();
    if (lacks_frames) island.clusters.clear();
    for (const std::size_t item : island.items) {
      const std::string& vhost = sketch.node_of(item).ref.vhost;
      BoxContent content;
      if (lacks_frames && !vhost.empty()) content.details.push_back({"vhost " + visible(vhost)});
      boxes[item] = make_box(sketch.diagram, sketch.items[item].nodes, std::move(content));
    }
    puzzles.push_back(puzzle_of(sketch, island, boxes, order));
    puzzles.back().max_width = max_width;
  }
  std::vector<Placement> placements = place_with(engine, puzzles, limit);

  PartsByFrame parts;
  for (std::size_t i = 0; i < islands.size(); ++i) {
    const Island& island = islands[i];
    const std::string_view frame = island.clusters.empty() ? sketch.items[island.items.front()].frame : "";
    const auto first =
        *std::ranges::min_element(island.items, {}, [&](std::size_t item) { return order[item]; });
    const auto is_fed = [&](std::size_t item) { return item == first || !sketch.items[item].in.empty(); };
    const bool has_one_start = island.clusters.empty() && std::ranges::all_of(island.items, is_fed);
    parts[frame][has_one_start ? role_of(sketch, first) : Role::plain].push_back(
        scene_of(sketch, island, boxes, std::move(placements[i])));
  }
  return pack_in_frames(std::move(parts));
}

}  // namespace rabbitmq_graph
