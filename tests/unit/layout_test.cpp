// Properties of a finished page, on random diagrams of every kind of node and edge.
#include <algorithm>
#include <random>

#include "catch.hpp"
#include "layout/layer_layout.hpp"
#include "layout/matrix_layout.hpp"
#include "layout/page.hpp"
#include "layout/shapes.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/layout/engines.hpp"

using namespace rabbitmq_graph;

namespace {

std::size_t add_node(Diagram& diagram, Kind kind, const std::string& name, const std::string& vhost = "/") {
  const Ref ref{kind, lives_in_vhost(kind) ? vhost : "", name};
  diagram.nodes.push_back({node_id(ref), ref});
  return diagram.nodes.size() - 1;
}

/// Senders are skewed, so that there are hubs, and keys are few, so that there are queues to fold.
Diagram random_diagram(unsigned seed, std::size_t max_nodes) {
  std::mt19937 random(seed);
  const auto below = [&](std::size_t bound) { return random() % bound; };
  Diagram diagram{.view = below(4) == 0 ? View::apps : View::flow};
  const std::size_t nodes = 1 + below(max_nodes);
  const std::size_t vhosts = 1 + below(3) / 2 * 2;
  for (std::size_t i = 0; i < nodes; ++i) {
    const Kind kind = below(2) == 0 ? Kind::queue : static_cast<Kind>(below(enum_names<Kind>.size() - 1));
    add_node(diagram, kind, fmt::format("n{}{}", i, std::string(below(20) == 0 ? 90 : 0, 'W')),
             fmt::format("v{}", below(vhosts)));
    if (below(30) == 0) diagram.nodes.back().change = Change::added;
  }
  const std::size_t senders = 1 + below(nodes);
  for (std::size_t i = below(nodes * 2); i > 0; --i) {
    Edge edge{below(1 + below(1 + below(senders))), below(nodes)};
    if (below(3) == 0) edge.from = below(nodes);
    if (below(4) == 0) edge.kind = static_cast<ConnectionKind>(below(enum_names<ConnectionKind>.size()));
    if (below(2) == 0) edge.label = fmt::format("key{}", below(3));
    if (below(30) == 0) edge.change = Change::removed;
    edge.dangling = below(30) == 0;
    diagram.edges.push_back(edge);
  }
  return diagram;
}

Rect bounds_of(const Text& text) {
  const double width = text_width(text.text, text.font);
  return {text.at - Point{text.centred ? width / 2 : 0, baseline(text.font)}, width, text.font.line_height};
}

bool holds(const Rect& outer, const Rect& inner, double slack = 0) {
  return inner.at.x >= outer.at.x - slack && inner.at.y >= outer.at.y - slack &&
         inner.right() <= outer.right() + slack && inner.bottom() <= outer.bottom() + slack;
}

bool overlap(const Rect& a, const Rect& b) {
  return a.at.x < b.right() && b.at.x < a.right() && a.at.y < b.bottom() && b.at.y < a.bottom();
}

bool has(const std::vector<std::size_t>& list, std::size_t value) {
  return std::find(list.begin(), list.end(), value) != list.end();
}

template <typename Test>
bool any_box_of(const Scene& scene, std::size_t node, Test test) {
  return std::any_of(scene.boxes.begin(), scene.boxes.end(),
                     [&](const Box& box) { return has(box.nodes, node) && test(box); });
}

bool is_line(const Scene& scene, const Edge& edge, std::size_t index) {
  bool starts = false;
  bool ends = false;
  for (const Wire& wire : scene.wires) {
    if (!has(wire.edges, index)) continue;
    const auto meets = [&](std::size_t node, Point point) {
      return any_box_of(scene, node, [&](const Box& box) { return holds(box.rect, {point}, 3); });
    };
    starts = starts || meets(edge.from, wire.path.points.front());
    ends = ends || (wire.style.arrow != Arrow::none && meets(edge.to, wire.path.points.back()));
  }
  return starts && ends;
}

bool is_reference(const Scene& scene, const Edge& edge, std::size_t index) {
  const auto names = [&](std::size_t reader, std::size_t named, std::string_view arrow) {
    return any_box_of(scene, reader, [&](const Box& box) {
      return std::any_of(box.texts.begin(), box.texts.end(), [&](const Text& text) {
        return has(text.edges, index) && text.text.starts_with(arrow) &&
               any_box_of(scene, named, [&](const Box& far) { return has(far.nodes, *text.refers_to); });
      });
    });
  };
  const auto explains_badge = [&](const Text& text) { return has(text.edges, index) && text.refers_to; };
  if (edge.kind == ConnectionKind::dead_letter && std::ranges::any_of(scene.texts, explains_badge))
    return true;
  return names(edge.from, edge.to, "→") || names(edge.to, edge.from, "←");
}

bool shows_caption(const Scene& scene, const Edge& edge, std::size_t index) {
  const std::string caption = edge_caption(edge);
  const auto in_box = [&](const Box& box) {
    std::string all;
    for (const Text& text : box.texts) all += text.text;
    return all.find(caption) != std::string::npos;
  };
  const auto explains_badge = [&](const Text& text) {
    return has(text.edges, index) && text.refers_to && text.text.ends_with(edge.label);
  };
  if (std::ranges::any_of(scene.texts, explains_badge)) return true;
  std::string on_line;
  for (const Text& text : scene.texts) on_line += has(text.edges, index) ? text.text : "";
  return on_line.find(caption) != std::string::npos || any_box_of(scene, edge.from, in_box) ||
         any_box_of(scene, edge.to, in_box);
}

void require_nothing_lost(const Diagram& diagram, const Scene& scene) {
  for (std::size_t node = 0; node < diagram.nodes.size(); ++node) {
    REQUIRE(std::count_if(scene.boxes.begin(), scene.boxes.end(),
                          [&](const Box& box) { return has(box.nodes, node) && !box.is_copy; }) == 1);
  }
  for (std::size_t index = 0; index < diagram.edges.size(); ++index) {
    const Edge& edge = diagram.edges[index];
    CAPTURE(index);
    REQUIRE((is_line(scene, edge, index) || is_reference(scene, edge, index)));
    REQUIRE(shows_caption(scene, edge, index));
  }
}

void require_tidy(const Scene& scene) {
  REQUIRE(std::max(scene.width / scene.height, scene.height / scene.width) <= max_aspect);
  const Rect page{{}, scene.width, scene.height};
  for (const Text& text : scene.texts) REQUIRE(holds(page, bounds_of(text)));
  for (const Box& box : scene.boxes) {
    REQUIRE(holds(page, box.rect));
    REQUIRE(std::count_if(scene.boxes.begin(), scene.boxes.end(),
                          [&](const Box& other) { return overlap(box.rect, other.rect); }) == 1);
    for (const Text& text : box.texts) REQUIRE(holds({{}, box.rect.width, box.rect.height}, bounds_of(text)));
  }
}

void require_true_frames(const Diagram& diagram, const Scene& scene) {
  if (diagram.view == View::apps || vhosts_of(diagram).size() < 2) return;
  REQUIRE(scene.frames.size() == vhosts_of(diagram).size());
  for (const Box& box : scene.boxes) {
    if (box.nodes.empty() || diagram.nodes[box.nodes.front()].ref.vhost.empty()) continue;
    const std::string title = "vhost " + diagram.nodes[box.nodes.front()].ref.vhost;
    const auto text = std::find_if(scene.texts.begin(), scene.texts.end(),
                                   [&](const Text& each) { return each.text == title; });
    REQUIRE(text != scene.texts.end());
    for (const Rect& frame : scene.frames) REQUIRE(holds(frame, box.rect) == holds(frame, {text->at}));
  }
}

void require_no_line_through_a_box(const Scene& scene) {
  for (const Wire& wire : scene.wires) {
    for (std::size_t i = 1; i < wire.path.points.size(); ++i) {
      const Point a = wire.path.points[i - 1];
      const Point b = wire.path.points[i];
      const Rect piece{{std::min(a.x, b.x), std::min(a.y, b.y)}, std::abs(a.x - b.x), std::abs(a.y - b.y)};
      REQUIRE(std::none_of(scene.boxes.begin(), scene.boxes.end(), [&](const Box& box) {
        const double slope = 6;
        return overlap(piece, {box.rect.at + Point{slope, 0}, box.rect.width - 2 * slope, box.rect.height});
      }));
    }
  }
}

bool has_curves(const Scene& scene) {
  return std::any_of(scene.wires.begin(), scene.wires.end(),
                     [](const Wire& wire) { return wire.path.curved; });
}

Diagram fan(std::size_t queues, bool distinct_keys) {
  Diagram diagram;
  const std::size_t hub = add_node(diagram, Kind::exchange, "hub");
  for (std::size_t i = 0; i < queues; ++i) {
    const std::size_t queue = add_node(diagram, Kind::queue, fmt::format("q-{}", i));
    diagram.edges.push_back({hub, queue, ConnectionKind::binding, distinct_keys ? std::to_string(i) : ""});
  }
  return diagram;
}

std::vector<Box> boxes_of_nodes(const Diagram& diagram) {
  std::vector<Box> boxes = lay_out(diagram, "bus").boxes;
  std::erase_if(boxes, [](const Box& box) { return box.nodes.empty(); });
  return boxes;
}

}  // namespace

TEST_CASE("the bus layout loses nothing, and nothing overlaps") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    const Diagram diagram = random_diagram(seed, seed % 10 == 0 ? 300 : 60);
    const Scene scene = lay_out(diagram, "bus");
    require_nothing_lost(diagram, scene);
    require_tidy(scene);
    require_true_frames(diagram, scene);
    require_no_line_through_a_box(scene);
  }
}

TEST_CASE("the automatic layout of small diagrams loses nothing, and no boxes overlap") {
  std::size_t by_dot = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const Diagram diagram = random_diagram(seed, 24);
    const Scene scene = lay_out(diagram, "auto");
    require_nothing_lost(diagram, scene);
    require_tidy(scene);
    require_true_frames(diagram, scene);
    by_dot += has_curves(scene) ? 1 : 0;
  }
  CHECK(by_dot > 40);
}

TEST_CASE("layers and the matrix draw each node once and lose nothing") {
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    const Diagram diagram = random_diagram(seed, 40);
    const Scene layers = layer_layout(plain_sketch(diagram), 1000);
    CHECK(layers.boxes.size() == diagram.nodes.size());
    CHECK(layers.width <= 1100);
    require_nothing_lost(diagram, layers);
    require_tidy(finish_page(layers, diagram));
    const Scene matrix = matrix_layout(plain_sketch(diagram));
    require_tidy(finish_page(matrix, diagram));
    for (std::size_t edge = 0; edge < diagram.edges.size(); ++edge)
      REQUIRE(is_line(matrix, diagram.edges[edge], edge));
  }
}

TEST_CASE("a stack takes in no queue that looks different, or whose line does") {
  const auto stands_alone = [](void (*change)(Node&, Edge&)) {
    Diagram diagram = fan(5, false);
    change(diagram.nodes.back(), diagram.edges.back());
    return std::ranges::count(boxes_of_nodes(diagram), std::vector{diagram.nodes.size() - 1}, &Box::nodes) ==
           1;
  };
  CHECK_FALSE(stands_alone([](Node&, Edge&) {}));
  CHECK(stands_alone([](Node& queue, Edge&) { queue.focused = true; }));
  CHECK(stands_alone([](Node&, Edge& line) { line.evidence = Evidence::key; }));
  CHECK(stands_alone([](Node&, Edge& line) { line.certain = false; }));
  CHECK(stands_alone([](Node&, Edge& line) { line.count = 2; }));
}

TEST_CASE("a long chain of exchanges is one piece, with no box twice") {
  Diagram diagram;
  for (std::size_t stage = 0; stage < 60; ++stage) {
    const std::size_t exchange = add_node(diagram, Kind::exchange, fmt::format("x{}", stage));
    diagram.edges.push_back({exchange, add_node(diagram, Kind::queue, fmt::format("q{}", stage))});
    if (stage > 0) diagram.edges.push_back({exchange - 2, exchange});
  }
  const Scene scene = lay_out(diagram, "auto");
  CHECK(boxes_of_nodes(diagram).size() == diagram.nodes.size());
  for (std::size_t edge = 0; edge < diagram.edges.size(); ++edge)
    CHECK(is_line(scene, diagram.edges[edge], edge));
  require_tidy(scene);
  require_no_line_through_a_box(scene);
}

TEST_CASE("the exchange that feeds the hubs is drawn once, on top") {
  Diagram diagram;
  const std::size_t entry = add_node(diagram, Kind::exchange, "z-entry");
  for (const char* name : {"a", "b"}) {
    const std::size_t hub = add_node(diagram, Kind::exchange, name);
    diagram.edges.push_back({entry, hub});
    for (std::size_t i = 0; i < 20; ++i) {
      const std::size_t queue = add_node(diagram, Kind::queue, fmt::format("{}{}", name, i));
      diagram.edges.push_back({hub, queue, ConnectionKind::binding, std::to_string(i)});
    }
  }
  const std::vector<Box> boxes = boxes_of_nodes(diagram);
  CHECK(boxes.size() == diagram.nodes.size());
  CHECK(std::ranges::min(boxes, {}, [](const Box& box) { return box.rect.at.y; }).nodes ==
        std::vector{entry});
}

TEST_CASE("a queue hangs under the exchange that has messages") {
  for (const bool is_missing : {false, true}) {
    Diagram diagram = fan(10, true);
    const std::size_t dead = add_node(diagram, Kind::exchange, "a-dead-one");
    if (is_missing) diagram.nodes[dead].status = Status::missing;
    diagram.edges.push_back({dead, 1, ConnectionKind::binding, "old"});
    CHECK(is_line(lay_out(diagram, "bus"), diagram.edges[0], 0));
  }
}

TEST_CASE("auto leaves dot where it would draw a wide fan, or the diagram is large") {
  CHECK(has_curves(lay_out(fan(10, true), "auto")));
  CHECK_FALSE(has_curves(lay_out(fan(50, true), "auto")));
  CHECK_FALSE(has_curves(lay_out(fan(500, true), "auto")));
  CHECK(has_curves(lay_out(fan(50, true), "dot")));
}

TEST_CASE("identical queues fold, and one that differs stays out") {
  Diagram diagram = fan(12, false);
  diagram.nodes[3].change = Change::added;
  diagram.edges[5].label = "other";
  const std::vector<Box> boxes = boxes_of_nodes(diagram);
  REQUIRE(boxes.size() == 4);
  const Box& folded = boxes[1];
  CHECK(folded.searchable.size() == 10);
  REQUIRE(folded.texts.size() == 3);
  CHECK(folded.texts[0].text == "q-0");
  CHECK(folded.texts[1].text == "… q-11");
  CHECK(folded.texts[2].text == "10 queues");
}

TEST_CASE("queues fold together with their unnamed consumers") {
  Diagram diagram = fan(5, false);
  for (std::size_t queue = 1; queue <= 5; ++queue) {
    const std::size_t reader = add_node(diagram, Kind::application, std::string(unnamed_application));
    diagram.nodes[reader].status = Status::unnamed;
    diagram.edges.push_back({queue, reader, ConnectionKind::consumes});
  }
  CHECK(boxes_of_nodes(diagram).size() == 3);
}

TEST_CASE("a very long ring of exchanges is cut into short chains") {
  Diagram diagram;
  constexpr std::size_t length = 10'000;
  for (std::size_t i = 0; i < length; ++i) {
    diagram.edges.push_back({add_node(diagram, Kind::exchange, std::to_string(i)), (i + 1) % length});
  }
  const Scene scene = lay_out(diagram, "auto");
  CHECK(scene.width * scene.height < length * 20'000);
}

TEST_CASE("wrapping keeps every character whole, and prefers separators") {
  CHECK(wrap("orders.created.europe", name_font, 110) ==
        std::vector<std::string>{"orders.created.", "europe"});
  CHECK(wrap("注文処理", name_font, 30) == std::vector<std::string>{"注文", "処理"});
  const std::vector<std::string> lines = wrap(std::string(100'000, 'x'), name_font, 100);
  CHECK(lines.size() == 12);
  CHECK(lines.back().ends_with("…"));
}
