#include "rabbitmq_graph/layout/engines.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "layout/bus_layout.hpp"
#include "layout/engine_layout.hpp"
#include "layout/layer_layout.hpp"
#include "layout/matrix_layout.hpp"
#include "layout/page.hpp"
#include "layout/plain_words.hpp"
#include "rabbitmq_graph/error.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::chrono::seconds auto_time_limit{5};
constexpr std::chrono::seconds chosen_time_limit{60};

constexpr std::size_t max_dot_nodes = 80;
constexpr std::size_t max_lines_at_a_box = 16;
constexpr std::size_t max_labels_on_a_line = 8;
constexpr std::size_t max_unconnected = 12;
constexpr double max_dot_length = 2400;

/// A map of services or groups is for a README, where a page has some 900 pixels.
constexpr double map_width = 1000;
constexpr double max_dot_map_width = 1100;
constexpr std::size_t max_readme_map_nodes = 80;
constexpr std::size_t max_map_nodes = 150;
constexpr std::size_t max_lines_for_each_group = 3;

/// Dot is at its best on a few nodes with not many more lines, evenly spread; beyond that, it draws a tangle.
/// Many nodes without a line are better in stacks.
bool suits_dot(const Sketch& sketch) {
  const auto lines_at = [](const SketchItem& item) { return item.in.size() + item.out.size(); };
  return sketch.items.size() <= max_dot_nodes && sketch.bundles.size() <= sketch.items.size() * 5 / 4 + 8 &&
         std::cmp_less_equal(std::ranges::count(sketch.items, 0U, lines_at), max_unconnected) &&
         std::ranges::all_of(sketch.items,
                             [&](const SketchItem& item) { return lines_at(item) <= max_lines_at_a_box; }) &&
         std::ranges::all_of(sketch.bundles, [](const Bundle& bundle) {
           return bundle.labels.size() <= max_labels_on_a_line;
         });
}

std::optional<Scene> by_dot(const Sketch& sketch, double max_width) {
  if (!suits_dot(sketch)) return std::nullopt;
  try {
    Scene scene = engine_layout(sketch, "dot", auto_time_limit, max_width);
    const bool is_strip = scene.height > std::max(max_dot_length / 3, scene.width * 2);
    if (is_strip || scene.width > max_width || scene.height > max_dot_length) return std::nullopt;
    return scene;
  } catch (const Error&) {
    return std::nullopt;  // Our own layouts draw anything.
  }
}

/// A map of a few dozen boxes keeps to its width however long it gets, but a larger one must not be a strip.
std::optional<Scene> as_map(const Sketch& sketch) {
  const std::size_t boxes = sketch.items.size();
  if (is_grouped(sketch.diagram) && boxes <= max_readme_map_nodes &&
      sketch.bundles.size() > max_lines_for_each_group * boxes)
    return matrix_layout(sketch);
  const double growth = std::max(1.0, static_cast<double>(boxes) / max_readme_map_nodes);
  Scene scene = layer_layout(sketch, std::round(map_width * growth));
  if (growth > 1 && scene.height > max_aspect * scene.width) return std::nullopt;
  return scene;
}

Scene place_automatically(const Diagram& diagram) {
  const bool is_map = is_grouped(diagram) || diagram.view == View::services;
  if (diagram.nodes.empty() || diagram.nodes.size() > (is_map ? max_map_nodes : max_dot_nodes))
    return bus_layout(diagram);
  const Sketch sketch = plain_sketch(diagram);
  std::optional<Scene> scene = by_dot(sketch, is_map ? max_dot_map_width : max_dot_length);
  if (!scene && is_map) scene = as_map(sketch);
  return scene ? std::move(*scene) : bus_layout(diagram);
}

Scene place(const Diagram& diagram, const std::string& layout) {
  if (layout == "auto") return place_automatically(diagram);
  if (layout == "bus") return bus_layout(diagram);
  return engine_layout(plain_sketch(diagram), layout, chosen_time_limit, max_dot_length);
}

}  // namespace

std::vector<std::string> layout_names() {
  return {"auto", "bus", "dot", "fdp", "sfdp", "neato", "circo", "twopi"};
}

Scene lay_out(const Diagram& diagram, const std::string& layout) {
  return finish_page(place(in_plain_words(diagram), layout), diagram);
}

}  // namespace rabbitmq_graph
