#include "layout/flow_order.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace rabbitmq_graph {

/// The reverse of the order in which a depth-first search finishes. It starts at the busiest senders, so that
/// the line which turns back is the retry or the reply, and not the main road.
std::vector<std::size_t> flow_order(const Sketch& sketch) {
  const std::size_t count = sketch.items.size();
  std::vector<std::size_t> starts = count_up(count);
  const auto lateness = [&](std::size_t index) {
    const SketchItem& item = sketch.items[index];
    const auto is_main = [&](std::size_t line) { return !is_detour(sketch.bundles[line]); };
    const bool is_on_detour = !item.in.empty() && std::ranges::none_of(item.in, is_main);
    return std::tuple(is_on_detour, -std::ranges::count_if(item.out, is_main), item.in.size());
  };
  std::ranges::stable_sort(starts, {}, lateness);

  std::vector<std::size_t> place(count);
  std::vector<bool> seen(count);
  std::size_t left = count;
  std::vector<std::pair<std::size_t, Indexes>> path;  // Each item with the lines not yet followed.
  const auto enter = [&](std::size_t item) {
    if (!seen[item]) path.emplace_back(item, sketch.items[item].out);
    seen[item] = true;
  };
  for (const std::size_t start : starts) {
    for (enter(start); !path.empty();) {
      auto& [item, lines] = path.back();
      if (lines.empty()) {
        place[item] = --left;
        path.pop_back();
      } else {
        enter(sketch.bundles[std::exchange(lines, lines.subspan(1)).front()].to);
      }
    }
  }
  return place;
}

std::vector<std::size_t> connected_parts(const Sketch& sketch,
                                         std::vector<std::pair<std::size_t, std::size_t>> joined) {
  std::vector<std::size_t> leader = count_up(sketch.items.size());
  const auto find = [&](std::size_t item) {
    while (leader[item] != item) item = leader[item] = leader[leader[item]];
    return item;
  };
  for (const Bundle& bundle : sketch.bundles) joined.emplace_back(bundle.to, bundle.from);
  for (const auto& [one, other] : joined) leader[find(one)] = find(other);
  for (std::size_t item = 0; item < leader.size(); ++item) leader[item] = find(item);
  return leader;
}

}  // namespace rabbitmq_graph
