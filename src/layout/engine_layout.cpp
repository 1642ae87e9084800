#include "rabbitmq_graph/layout/engine_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <iterator>
#include <map>
#include <numeric>
#include <utility>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/layout/boxes.hpp"
#include "rabbitmq_graph/layout/child_process.hpp"
#include "rabbitmq_graph/layout/graphviz.hpp"
#include "rabbitmq_graph/layout/packing.hpp"
#include "rabbitmq_graph/layout/shapes.hpp"
#include "rabbitmq_graph/model/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr double label_width = 220;
constexpr double points_per_inch = 72;

/// Items that Graphviz places in one run.
struct Island {
  std::vector<std::size_t> items;
  std::vector<std::size_t> bundles;
  std::vector<std::string> clusters;  ///< Its vhosts, when lines cross from one frame to another.
};

/// Graphviz's own packing drops edge labels, so each connected part is placed alone. Frames that a line
/// leaves go into one run, as clusters.
std::vector<Island> islands_of(const Sketch& sketch) {
  std::vector<std::size_t> leader(sketch.items.size());
  std::iota(leader.begin(), leader.end(), 0);
  const auto find = [&](std::size_t item) {
    while (leader[item] != item) item = leader[item] = leader[leader[item]];
    return item;
  };
  std::map<std::string, std::size_t> open_frames;
  for (const Bundle& bundle : sketch.bundles) {
    leader[find(bundle.to)] = find(bundle.from);
    if (sketch.items[bundle.from].frame == sketch.items[bundle.to].frame) continue;
    for (const std::size_t end : {bundle.from, bundle.to}) open_frames.emplace(sketch.items[end].frame, end);
  }
  open_frames.erase("");
  for (std::size_t item = 0; item < leader.size(); ++item) {
    const auto open = open_frames.find(sketch.items[item].frame);
    if (open != open_frames.end()) leader[find(item)] = find(open->second);
  }

  std::vector<Island> islands;
  std::map<std::size_t, std::size_t> island_of;
  for (std::size_t item = 0; item < leader.size(); ++item) {
    const auto [found, is_new] = island_of.emplace(find(item), islands.size());
    if (is_new) islands.emplace_back();
    Island& island = islands[found->second];
    island.items.push_back(item);
    island.bundles.insert(island.bundles.end(), sketch.items[item].out.begin(), sketch.items[item].out.end());
  }
  for (const auto& [frame, item] : open_frames) islands[island_of[find(item)]].clusters.push_back(frame);
  return islands;
}

std::vector<std::string> label_lines(const Bundle& bundle) {
  std::vector<std::string> lines;
  for (const std::string& label : bundle.labels) {
    for (std::string& line : wrap(label, detail_font, label_width)) lines.push_back(std::move(line));
  }
  return lines;
}

/// Graphviz only reserves the room for a label; the text is ours to write.
void set_label(void* object, const std::vector<std::string>& lines, double font_size) {
  std::string label;
  for (const std::string& line : lines) label += graphviz_text(line) + " \\n";
  Graphviz::set(object, "label", label);
  Graphviz::set(object, "fontsize", fmt::to_string(font_size));
}

/// What a run of Graphviz sends back: groups of points, from the top left corner. In order: the size; two
/// corners for each cluster; a centre for each item; for each bundle its label's centre, then its curve.
class Answer {
 public:
  explicit Answer(std::string bytes = "") : bytes_(std::move(bytes)) {}

  void put(const std::vector<Point>& points) {
    const std::size_t count = points.size();
    bytes_.append(reinterpret_cast<const char*>(&count), sizeof count);
    bytes_.append(reinterpret_cast<const char*>(points.data()), count * sizeof(Point));
  }

  std::vector<Point> take() {
    std::size_t count = 0;
    copy_next(&count, sizeof count);
    std::vector<Point> points(count);
    if (count > 0) copy_next(points.data(), count * sizeof(Point));
    return points;
  }

  const std::string& bytes() const { return bytes_; }

 private:
  void copy_next(void* to, std::size_t size) {
    std::memcpy(to, bytes_.data() + read_, size);
    read_ += size;
  }

  std::string bytes_;
  std::size_t read_ = 0;
};

class EngineRun {
 public:
  EngineRun(const Sketch& sketch, const Island& island, std::string engine, std::chrono::seconds limit)
      : sketch_(sketch), island_(island), engine_(std::move(engine)), limit_(limit) {
    for (const std::size_t item : island.items)
      boxes_[item] = make_box(sketch.diagram, sketch.items[item].nodes);
  }

  Scene lay_out(std::string_view direction) {
    Scene scene;
    if (island_.bundles.empty()) {
      scene.place(boxes_.begin()->second, {});
      return scene;
    }
    ChildResult result = run_in_child([&] { return ask(direction).bytes(); }, limit_);
    if (!result.succeeded) {
      throw Error("Graphviz could not place the diagram with --layout={} ({}); use --layout=bus", engine_,
                  result.bytes);
    }
    Answer answer(std::move(result.bytes));
    const Point size = answer.take().front();
    scene.width = std::ceil(size.x);
    scene.height = std::ceil(size.y);
    for (const std::string& vhost : island_.clusters) {
      const std::vector<Point> corners = answer.take();
      add_frame(scene, {corners[0], corners[1].x - corners[0].x, corners[1].y - corners[0].y}, vhost);
    }
    for (auto& entry : boxes_) {
      Rect& rect = entry.second.rect;
      const Point centre = answer.take().front();
      rect.at = {std::round(centre.x - rect.width / 2), std::round(centre.y - rect.height / 2)};
      scene.place(entry.second, rect.at);
    }
    for (const std::size_t bundle : island_.bundles) add_wire(scene, bundle, answer);
    return scene;
  }

 private:
  void add_wire(Scene& scene, std::size_t index, Answer& answer) const {
    const Bundle& bundle = sketch_.bundles[index];
    const EdgeStyle style = style_of(sketch_.edge_of(index));
    const std::vector<std::string> lines = label_lines(bundle);
    for (const Point centre : answer.take()) {
      const double top = centre.y - static_cast<double>(lines.size()) * detail_font.line_height / 2;
      scene.write(lines, {.centred = true, .colour = text_colour(style), .edges = bundle.edges},
                  {centre.x, top});
    }
    std::vector<Point> curve = answer.take();
    // Graphviz stops at each box's rectangle, which a sloped or rounded side lies within.
    curve.front() = touch(boxes_.at(bundle.from), curve.front());
    curve.back() = touch(boxes_.at(bundle.to), curve.back());
    scene.wires.push_back({{std::move(curve), true}, style, bundle.edges});
  }

  Answer ask(std::string_view direction) const {
    Graphviz graphviz(Graphviz::Fonts::table);
    Agraph_t* graph = graphviz.graph();
    Graphviz::set(graph, "rankdir", direction);
    Graphviz::set(graph, "nodesep", "0.22");
    Graphviz::set(graph, "ranksep", "0.42");
    Graphviz::set(graph, "newrank", "true");  // The older ranking is what fails on clusters.
    Graphviz::set(graph, "mclimit", "8");
    Graphviz::set(graph, "splines", "true");
    Graphviz::set(graph, "overlap", "false");
    Graphviz::set(graph, "sep", "+18");

    std::map<std::string, Agraph_t*> clusters;
    for (const std::string& vhost : island_.clusters) {
      Agraph_t* cluster = agsubg(graph, fmt::format("cluster{}", clusters.size()).data(), 1);
      clusters[vhost] = cluster;
      set_label(cluster, frame_title(vhost), heading_font.size * 1.25);
      Graphviz::set(cluster, "margin", fmt::to_string(frame_padding));
    }
    std::map<std::size_t, Agnode_t*> nodes;
    for (const auto& [item, box] : boxes_) {
      const auto cluster = clusters.find(sketch_.items[item].frame);
      Agnode_t* node =
          agnode(cluster == clusters.end() ? graph : cluster->second, fmt::to_string(item).data(), 1);
      nodes[item] = node;
      Graphviz::set(node, "shape", "box");
      Graphviz::set(node, "label", "");
      Graphviz::set(node, "fixedsize", "true");  // With "shape", lines end at the centre when rankdir=LR.
      Graphviz::set(node, "width", fmt::to_string(box.rect.width / points_per_inch));
      Graphviz::set(node, "height", fmt::to_string(box.rect.height / points_per_inch));
    }
    std::vector<Agedge_t*> edges;
    for (const std::size_t index : island_.bundles) {
      const Bundle& bundle = sketch_.bundles[index];
      edges.push_back(agedge(graph, nodes[bundle.from], nodes[bundle.to], nullptr, 1));
      Graphviz::set(edges.back(), "arrowsize", "0.8");
      if (!bundle.labels.empty()) set_label(edges.back(), label_lines(bundle), detail_font.size);
    }
    graphviz.lay_out(engine_);

    const boxf bounds = GD_bb(graph);
    const auto ours = [&](pointf point) { return Point{point.x - bounds.LL.x, bounds.UR.y - point.y}; };
    Answer answer;
    answer.put({ours({bounds.UR.x, bounds.LL.y})});
    for (const std::string& vhost : island_.clusters) {
      const boxf frame = GD_bb(clusters[vhost]);
      answer.put({ours({frame.LL.x, frame.UR.y}), ours({frame.UR.x, frame.LL.y})});
    }
    for (const auto& entry : nodes) answer.put({ours(ND_coord(entry.second))});
    for (Agedge_t* edge : edges) {
      if (ED_spl(edge) == nullptr) throw Error("it left out a line");
      answer.put(ED_label(edge) ? std::vector{ours(ED_label(edge)->pos)} : std::vector<Point>());
      const bezier& spline = ED_spl(edge)->list[0];
      std::vector<Point> curve;
      std::transform(spline.list, spline.list + spline.size, std::back_inserter(curve), ours);
      if (spline.eflag) curve.insert(curve.end(), {curve.back(), curve.back(), ours(spline.ep)});
      answer.put(curve);
    }
    return answer;
  }

  const Sketch& sketch_;
  const Island& island_;
  std::string engine_;
  std::chrono::seconds limit_;
  std::map<std::size_t, Box> boxes_;
};

/// How much a scene must shrink to fit on a landscape screen.
double shrinkage(const Scene& scene) { return std::max(scene.width / 1600, scene.height / 1100); }

}  // namespace

Scene engine_layout(const Sketch& sketch, const std::string& engine, std::chrono::seconds limit) {
  std::map<std::string, std::vector<Scene>> parts;
  for (const Island& island : islands_of(sketch)) {
    EngineRun run(sketch, island, engine, limit);
    Scene scene = run.lay_out("LR");
    if (engine == "dot" && shrinkage(scene) > 1) {
      Scene downwards = run.lay_out("TB");
      if (shrinkage(downwards) < shrinkage(scene)) scene = std::move(downwards);
    }
    parts[island.clusters.empty() ? sketch.items[island.items.front()].frame : ""].push_back(
        std::move(scene));
  }
  return pack_in_frames(std::move(parts));
}

}  // namespace rabbitmq_graph
