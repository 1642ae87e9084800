#include "layout/placement.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <iterator>
#include <random>
#include <utility>

#include "layout/child_process.hpp"
#include "layout/graphviz.hpp"
#include "layout/packing.hpp"
#include "layout/sketch.hpp"
#include "rabbitmq_graph/error.hpp"

namespace rabbitmq_graph {
namespace {

constexpr double points_per_inch = 72;
constexpr std::size_t min_pieces_to_retry = 16;
constexpr std::size_t max_lines_to_retry = 100;
constexpr unsigned retries = 6;

/// Seed 0 is the order as given. The standard fixes this generator's numbers, but not `std::shuffle`'s.
std::vector<std::size_t> order_of(std::size_t count, unsigned seed) {
  std::vector<std::size_t> order = count_up(count);
  std::mt19937 random(seed);
  for (std::size_t i = 1; seed != 0 && i < count; ++i) std::swap(order[i], order[random() % (i + 1)]);
  return order;
}

/// A line is one edge, or two with its label as a node between them.
struct LineObjects {
  Agedge_t* to_label = nullptr;
  Agnode_t* label = nullptr;
  Agedge_t* to_end = nullptr;
  bool reversed = false;
};

struct Objects {
  std::vector<Agraph_t*> clusters;
  std::vector<Agnode_t*> nodes;
  std::vector<LineObjects> lines;
};

Agnode_t* add_box(Agraph_t* graph, std::string name, Size size) {
  Agnode_t* node = agnode(graph, name.data(), 1);
  Graphviz::set(node, "shape", "box");
  Graphviz::set(node, "label", "");
  Graphviz::set(node, "fixedsize", "true");  // With "shape", lines end at the centre when rankdir=LR.
  Graphviz::set(node, "width", fmt::to_string(size.width / points_per_inch));
  Graphviz::set(node, "height", fmt::to_string(size.height / points_per_inch));
  return node;
}

/// Graphviz sets a label beside its line, where it may as well be the next line's. In layers it can stand in
/// the line instead, as a node on a layer between those of the boxes.
LineObjects add_line(Agraph_t* graph, const Puzzle& puzzle, const Objects& objects, const Puzzle::Line& line,
                     bool in_layers) {
  LineObjects added{.reversed = in_layers && line.turns_back};
  const auto connect = [&](Agnode_t* from, Agnode_t* to, bool has_arrow) {
    Agedge_t* edge = agedge(graph, added.reversed ? to : from, added.reversed ? from : to, nullptr, 1);
    Graphviz::set(edge, "dir", !has_arrow ? "none" : added.reversed ? "back" : "forward");
    Graphviz::set(edge, "arrowsize", "0.8");
    return edge;
  };
  Agnode_t* from = objects.nodes[line.from];
  if (in_layers && line.label.width > 0 && line.from != line.to) {
    const auto frame = puzzle.pieces[line.from].frame;
    Agraph_t* home = frame && frame == puzzle.pieces[line.to].frame ? objects.clusters[*frame] : graph;
    added.label = add_box(home, fmt::format("label{}", objects.lines.size()), line.label);
    added.to_label = connect(from, added.label, false);
    from = added.label;
  }
  added.to_end = connect(from, objects.nodes[line.to], true);
  if (added.label == nullptr && line.label.width > 0) Graphviz::reserve_label(added.to_end, line.label);
  if (added.label != nullptr && agget(graph, std::string("rankdir").data()) == std::string_view("LR")) {
    // The line meets its words at their ends, and not from above.
    Graphviz::set(added.reversed ? added.to_end : added.to_label, "headport", "w");
    Graphviz::set(added.reversed ? added.to_label : added.to_end, "tailport", "e");
  }
  Graphviz::set(added.to_end, "minlen", in_layers && added.label == nullptr ? "2" : "1");
  return added;
}

Objects add_puzzle(Agraph_t* graph, const Puzzle& puzzle, unsigned seed, bool in_layers) {
  Objects objects{{}, std::vector<Agnode_t*>(puzzle.pieces.size())};
  for (const Size title : puzzle.frame_titles) {
    Agraph_t* cluster = agsubg(graph, fmt::format("cluster{}", objects.clusters.size()).data(), 1);
    objects.clusters.push_back(cluster);
    Graphviz::reserve_label(cluster, title);
    Graphviz::set(cluster, "margin", fmt::to_string(frame_padding));
  }
  for (const std::size_t index : order_of(puzzle.pieces.size(), seed)) {
    const Puzzle::Piece& piece = puzzle.pieces[index];
    objects.nodes[index] =
        add_box(piece.frame ? objects.clusters[*piece.frame] : graph, fmt::to_string(index), piece.size);
  }
  for (const Puzzle::Line& line : puzzle.lines)
    objects.lines.push_back(add_line(graph, puzzle, objects, line, in_layers));
  return objects;
}

Placement read_placement(Agraph_t* graph, const Objects& objects) {
  const boxf bounds = GD_bb(graph);
  const auto point_of = [&](pointf point) { return Point{point.x - bounds.LL.x, bounds.UR.y - point.y}; };
  const auto curve_of = [&](Agedge_t* edge, bool reversed) {
    std::vector<Point> curve;
    if (edge == nullptr) return curve;
    if (ED_spl(edge) == nullptr) throw Error("it left out a line");
    const bezier& spline = ED_spl(edge)->list[0];
    std::transform(spline.list, spline.list + spline.size, std::back_inserter(curve), point_of);
    if (reversed) std::ranges::reverse(curve);
    if (spline.sflag || spline.eflag)
      curve.insert(curve.end(), {curve.back(), curve.back(), point_of(reversed ? spline.sp : spline.ep)});
    return curve;
  };
  Placement placement{{bounds.UR.x - bounds.LL.x, bounds.UR.y - bounds.LL.y}};
  for (Agraph_t* cluster : objects.clusters) {
    const boxf frame = GD_bb(cluster);
    placement.frames.push_back(
        {point_of({frame.LL.x, frame.UR.y}), frame.UR.x - frame.LL.x, frame.UR.y - frame.LL.y});
  }
  for (Agnode_t* node : objects.nodes) placement.centres.push_back(point_of(ND_coord(node)));
  for (const LineObjects& line : objects.lines) {
    placement.curves.push_back(curve_of(line.to_label, line.reversed));
    const std::vector<Point>& curve = placement.curves.emplace_back(curve_of(line.to_end, line.reversed));
    const textlabel_t* beside = ED_label(line.to_end);
    placement.label_centres.push_back(line.label != nullptr              ? point_of(ND_coord(line.label))
                                      : beside != nullptr && beside->set ? point_of(beside->pos)
                                                                         : curve[curve.size() / 2]);
  }
  return placement;
}

Placement attempt(const std::string& engine, const Puzzle& puzzle, std::string_view direction,
                  unsigned seed) {
  Graphviz graphviz(Graphviz::Fonts::none);
  Agraph_t* graph = graphviz.graph();
  Graphviz::set(graph, "rankdir", std::string(direction));
  Graphviz::set(graph, "nodesep", direction == "LR" ? "0.16" : "0.22");
  Graphviz::set(graph, "ranksep", direction == "LR" ? "0.36" : "0.24");
  Graphviz::set(graph, "newrank", "true");  // The older ranking is what fails on clusters.
  Graphviz::set(graph, "splines", "true");
  Graphviz::set(graph, "overlap", "false");
  Graphviz::set(graph, "sep", "+18");
  const Objects objects = add_puzzle(graph, puzzle, seed, engine == "dot");
  graphviz.lay_out(engine);
  return read_placement(graph, objects);
}

/// How much it must shrink to fit on a screen.
double shrinkage(Size size) { return std::max(size.width / 1400, size.height / 1100); }

double length_of_lines(const Placement& placement) {
  double length = 0;
  for (const auto& curve : placement.curves) {
    for (std::size_t i = 1; i < curve.size(); ++i) {
      length += std::hypot(curve[i].x - curve[i - 1].x, curve[i].y - curve[i - 1].y);
    }
  }
  return length;
}

/// Left to right, unless that is too large and downwards is smaller. Dot stops at the first good ordering
/// that it finds, so other starting orders often untangle what it left.
Placement solve(const std::string& engine, const Puzzle& puzzle) {
  if (puzzle.lines.empty()) {
    const Size size = puzzle.pieces.front().size;
    return {size, {}, {{size.width / 2, size.height / 2}}};
  }
  std::string_view direction = "LR";
  Placement best = attempt(engine, puzzle, direction, 0);
  if (engine != "dot" || puzzle.lines.size() > max_lines_to_retry) return best;
  const auto cost = [&](Size size) { return std::pair(size.width > puzzle.max_width, shrinkage(size)); };
  if (cost(best) > std::pair(false, 1.0)) {
    Placement downwards = attempt(engine, puzzle, "TB", 0);
    if (cost(downwards) < cost(best)) {
      best = std::move(downwards);
      direction = "TB";
    }
  }
  const bool is_tree = puzzle.lines.size() < puzzle.pieces.size();
  for (unsigned seed = 1; seed <= retries && !is_tree && puzzle.pieces.size() >= min_pieces_to_retry;
       ++seed) {
    Placement other = attempt(engine, puzzle, direction, seed);
    if (cost(other).first <= cost(best).first && length_of_lines(other) < 0.97 * length_of_lines(best))
      best = std::move(other);
  }
  return best;
}

/// Lists of plain values, as they go from the child to us.
struct Parcel {
  std::string bytes;
  std::size_t read = 0;

  template <typename Value>
  void put(const std::vector<Value>& values) {
    const std::size_t count = values.size();
    bytes.append(reinterpret_cast<const char*>(&count), sizeof count);
    bytes.append(reinterpret_cast<const char*>(values.data()), count * sizeof(Value));
  }

  template <typename Value>
  Value take_one() {
    Value value;
    std::memcpy(&value, bytes.data() + read, sizeof value);
    read += sizeof value;
    return value;
  }

  template <typename Value>
  std::vector<Value> take() {
    std::vector<Value> values(take_one<std::size_t>());
    for (Value& value : values) value = take_one<Value>();
    return values;
  }
};

}  // namespace

std::vector<Placement> place_with(const std::string& engine, const std::vector<Puzzle>& puzzles,
                                  std::chrono::seconds limit) {
  ChildResult result = run_in_child(
      [&](std::FILE* stream) {
        Parcel parcel;
        for (const Puzzle& puzzle : puzzles) {
          const Placement placement = solve(engine, puzzle);
          parcel.put(std::vector<Size>{placement});
          parcel.put(placement.frames);
          parcel.put(placement.centres);
          parcel.put(placement.label_centres);
          for (const auto& curve : placement.curves) parcel.put(curve);
        }
        std::fwrite(parcel.bytes.data(), 1, parcel.bytes.size(), stream);
      },
      limit);
  if (!result.succeeded) {
    throw Error("Graphviz could not place the diagram with --layout={} ({}); use --layout=bus", engine,
                result.bytes);
  }
  Parcel parcel{std::move(result.bytes)};
  std::vector<Placement> placements;
  for (const Puzzle& puzzle : puzzles) {
    Placement placement{parcel.take<Size>().front(), parcel.take<Rect>(), parcel.take<Point>(),
                        parcel.take<Point>()};
    for (std::size_t i = 0; i < 2 * puzzle.lines.size(); ++i)
      placement.curves.push_back(parcel.take<Point>());
    placements.push_back(std::move(placement));
  }
  return placements;
}

}  // namespace rabbitmq_graph
