#include "rabbitmq_graph/layout/engines.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "layout/bus_layout.hpp"
#include "layout/engine_layout.hpp"
#include "layout/page.hpp"
#include "rabbitmq_graph/error.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::chrono::seconds auto_time_limit{5};
constexpr std::chrono::seconds chosen_time_limit{60};

constexpr std::size_t max_dot_nodes = 80;
constexpr std::size_t max_lines_at_a_box = 16;
constexpr std::size_t max_labels_on_a_line = 8;
constexpr double max_dot_length = 2400;

/// Dot is at its best on a few nodes with not many more lines, evenly spread; beyond that, it draws a tangle.
bool suits_dot(const Sketch& sketch) {
  return sketch.bundles.size() <= sketch.items.size() * 5 / 4 + 8 &&
         std::all_of(
             sketch.items.begin(), sketch.items.end(),
             [](const Item& item) { return item.in.size() + item.out.size() <= max_lines_at_a_box; }) &&
         std::all_of(sketch.bundles.begin(), sketch.bundles.end(),
                     [](const Bundle& bundle) { return bundle.labels.size() <= max_labels_on_a_line; });
}

std::optional<Scene> small_layout(const Diagram& diagram) {
  if (diagram.nodes.size() > max_dot_nodes) return std::nullopt;
  const Sketch sketch = plain_sketch(diagram);
  if (!suits_dot(sketch)) return std::nullopt;
  try {
    Scene scene = engine_layout(sketch, "dot", auto_time_limit);
    const bool is_strip = scene.height > std::max(max_dot_length / 3, scene.width * 2);
    if (is_strip || std::max(scene.width, scene.height) > max_dot_length) return std::nullopt;
    return scene;
  } catch (const Error&) {
    return std::nullopt;  // The bus layout draws anything.
  }
}

Scene place(const Diagram& diagram, const std::string& layout) {
  if (layout == "auto") {
    if (std::optional<Scene> scene = small_layout(diagram)) return std::move(*scene);
  }
  if (layout == "auto" || layout == "bus") return bus_layout(diagram);
  return engine_layout(plain_sketch(diagram), layout, chosen_time_limit);
}

}  // namespace

std::vector<std::string> layout_names() {
  return {"auto", "bus", "dot", "fdp", "sfdp", "neato", "circo", "twopi"};
}

Scene lay_out(const Diagram& diagram, const std::string& layout) {
  return finish_page(place(diagram, layout), diagram);
}

}  // namespace rabbitmq_graph
