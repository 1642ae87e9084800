#include "layout/bus_roles.hpp"

#include <algorithm>

namespace rabbitmq_graph {
namespace {

constexpr std::size_t min_stages = 5;
constexpr std::size_t max_lines_from_a_stage = 8;
constexpr std::ptrdiff_t max_entries = 3;

std::vector<std::size_t> to_exchanges(const Sketch& sketch, const SketchItem& item) {
  std::vector<std::size_t> lines;
  for (const std::size_t line : item.out) {
    const Bundle& bundle = sketch.bundles[line];
    if (bundle.kind == ConnectionKind::binding && sketch.items[bundle.to].kind == Kind::exchange)
      lines.push_back(line);
  }
  return lines;
}

/// An exchange's binding to the only exchange that it feeds, if nothing else but detours leads there.
std::optional<std::size_t> sole_link(const Sketch& sketch, const SketchItem& item) {
  const std::vector<std::size_t> lines = to_exchanges(sketch, item);
  if (item.kind != Kind::exchange || lines.size() != 1 || item.out.size() > max_lines_from_a_stage)
    return std::nullopt;
  const SketchItem& next = sketch.items[sketch.bundles[lines.front()].to];
  const auto is_no_rival = [&](std::size_t line) {
    return line == lines.front() || is_detour(sketch.bundles[line]);
  };
  const bool is_stage =
      &next != &item && next.frame == item.frame && next.out.size() <= max_lines_from_a_stage;
  return is_stage && std::ranges::all_of(next.in, is_no_rival) ? std::optional(lines.front()) : std::nullopt;
}

}  // namespace

std::vector<Supply> supply_of(const Sketch& sketch) {
  std::vector<Supply> supply;
  for (std::size_t item = 0; item < sketch.items.size(); ++item) {
    const Indexes in = sketch.items[item].in;
    const bool only_failures =
        std::ranges::all_of(in, [&](auto line) { return is_detour(sketch.bundles[line]); });
    supply.push_back(sketch.node_of(item).status == Status::missing ? Supply::none
                     : in.empty()                                   ? Supply::not_known
                     : only_failures                                ? Supply::only_failures
                                                                    : Supply::fed);
  }
  return supply;
}

std::vector<std::optional<std::size_t>> stage_lines(const Sketch& sketch) {
  std::vector<std::optional<std::size_t>> link;
  std::vector<bool> is_linked_to(sketch.items.size());
  for (const SketchItem& item : sketch.items) {
    if (link.emplace_back(sole_link(sketch, item))) is_linked_to[sketch.bundles[*link.back()].to] = true;
  }
  // A ring has no head, and is left for the planner to cut.
  std::vector<std::optional<std::size_t>> lines(link.size());
  for (std::size_t head = 0; head < link.size(); ++head) {
    if (is_linked_to[head]) continue;
    std::vector<std::size_t> chain;
    for (auto line = link[head]; line; line = link[sketch.bundles[*line].to]) chain.push_back(*line);
    if (chain.size() + 1 < min_stages) continue;
    for (const std::size_t line : chain) lines[sketch.bundles[line].to] = line;
  }
  return lines;
}

std::vector<bool> entries_of(const Sketch& sketch) {
  std::vector<bool> entries;
  for (const SketchItem& item : sketch.items) {
    const auto from_exchange = [&](auto line) {
      return sketch.items[sketch.bundles[line].from].kind == Kind::exchange;
    };
    entries.push_back(item.kind == Kind::exchange && item.out.size() > 1 &&
                      !to_exchanges(sketch, item).empty() && std::ranges::none_of(item.in, from_exchange));
  }
  // With many, as when each type of message has an exchange, copies beside their receivers read better.
  if (std::ranges::count(entries, true) > max_entries) entries.assign(entries.size(), false);
  return entries;
}

}  // namespace rabbitmq_graph
