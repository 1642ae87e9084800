#include "layout/layer_plan.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "layout/flow_order.hpp"

namespace rabbitmq_graph {
namespace {

constexpr double box_room = 16;
constexpr double lane_room = 9;
constexpr std::size_t min_items_for_own_rows = 6;
constexpr int sweeps = 24;

class LayerPlanner {
 public:
  LayerPlanner(const Sketch& sketch, const std::vector<double>& box_widths, double width)
      : sketch_(sketch),
        width_(width),
        order_(flow_order(sketch)),
        above_(box_widths.size()),
        below_(box_widths.size()) {
    for (const double box : box_widths) plan_.slots.push_back({plan_.slots.size(), 0, box + box_room});
    for (const Bundle& bundle : sketch.bundles) {
      const auto [upper, lower] = ends_of(bundle);
      if (upper == lower) continue;
      above_[lower].push_back(upper);
      below_[upper].push_back(lower);
    }
  }

  LayerPlan plan() && {
    for (std::vector<std::size_t>& batch : batches()) fill_rows(std::move(batch));
    for (const Bundle& bundle : sketch_.bundles) add_way(bundle);
    untangle();
    return std::move(plan_);
  }

 private:
  using LaneOwner = std::pair<std::size_t, bool>;  ///< An item, and whether it sends.

  LaneOwner lane_owner(const Bundle& bundle) const {
    const bool sends = sketch_.items[bundle.from].out.size() >= sketch_.items[bundle.to].in.size();
    return {sends ? bundle.from : bundle.to, sends};
  }

  /// The end that comes first in the flow, then the other.
  std::pair<std::size_t, std::size_t> ends_of(const Bundle& bundle) const {
    const bool forward = order_[bundle.from] < order_[bundle.to];
    return forward ? std::pair(bundle.from, bundle.to) : std::pair(bundle.to, bundle.from);
  }

  /// Those at the head of the longest chains come first, since they decide how many rows there are.
  std::vector<std::size_t> items_by_urgency() const {
    std::vector<std::size_t> items = count_up(order_.size());
    std::ranges::sort(items, std::greater{}, [&](std::size_t item) { return order_[item]; });
    std::vector<std::size_t> chain(items.size());
    for (const std::size_t item : items) {
      for (const std::size_t upper : above_[item]) chain[upper] = std::max(chain[upper], chain[item] + 1);
    }
    std::ranges::reverse(items);
    std::ranges::stable_sort(items, std::greater{},
                             [&](std::size_t item) { return std::pair(chain[item], !above_[item].empty()); });
    return items;
  }

  /// Whether all that is above an item has a row. One that only sends waits for a receiver to be that far.
  bool is_due(std::size_t item, const std::vector<bool>& placed, const std::vector<bool>& in_row) const {
    if (!above_[item].empty())
      return std::ranges::all_of(above_[item], [&](auto upper) { return placed[upper]; });
    const auto is_next = [&](std::size_t lower) {
      return std::ranges::all_of(
          above_[lower], [&](auto upper) { return placed[upper] || in_row[upper] || above_[upper].empty(); });
    };
    return below_[item].empty() || std::ranges::any_of(below_[item], is_next);
  }

  /// Each row takes what is due, as far as the lines that pass leave room.
  void fill_rows(std::vector<std::size_t> waiting) {
    std::vector<bool> placed(order_.size());
    while (!waiting.empty()) {
      std::set<LaneOwner> passing;
      for (const Bundle& bundle : sketch_.bundles) {
        if (placed[bundle.from] != placed[bundle.to]) passing.insert(lane_owner(bundle));
      }
      double used = lane_room * static_cast<double>(passing.size());
      std::vector<std::size_t>& row = plan_.rows.emplace_back();
      std::vector<bool> in_row(order_.size());
      // The second time round, those that only send see who else is in the row.
      for (int pass = 0; pass < 2; ++pass) {
        for (const std::size_t item : waiting) {
          const bool fits = row.empty() || used + plan_.slots[item].width <= width_;
          if (in_row[item] || !fits || !is_due(item, placed, in_row)) continue;
          used += plan_.slots[item].width;
          plan_.slots[item].row = plan_.rows.size() - 1;
          row.push_back(item);
          in_row[item] = true;
        }
      }
      for (const std::size_t item : row) placed[item] = true;
      std::erase_if(waiting, [&](std::size_t item) { return placed[item]; });
    }
  }

  /// Each large connected part gets rows of its own, and the small ones share the last.
  std::vector<std::vector<std::size_t>> batches() const {
    const std::vector<std::size_t> leader = connected_parts(sketch_);
    std::map<std::size_t, std::vector<std::size_t>> parts;
    for (const std::size_t item : items_by_urgency()) parts[leader[item]].push_back(item);
    std::vector<std::vector<std::size_t>> large;
    std::vector<std::size_t> small;
    for (auto& [first, items] : parts) {
      if (items.size() < min_items_for_own_rows)
        small.insert(small.end(), items.begin(), items.end());
      else
        large.push_back(std::move(items));
    }
    std::ranges::stable_sort(large, std::greater{}, [](const auto& items) { return items.size(); });
    large.push_back(std::move(small));
    return large;
  }

  /// The lines of one look from one sender share a lane through a row, so a row needs few lanes. So do those
  /// to one receiver, if they are more.
  std::size_t lane(const Bundle& bundle, std::size_t row) {
    const auto [entry, is_new] = lanes_.try_emplace(
        {lane_owner(bundle), row, bundle.style.line, bundle.style.colour->rgb}, plan_.slots.size());
    if (is_new) {
      plan_.slots.push_back({std::nullopt, row, lane_room});
      plan_.rows[row].push_back(entry->second);
    }
    return entry->second;
  }

  void add_way(const Bundle& bundle) {
    std::vector<std::size_t> way{bundle.from};
    const std::size_t last = plan_.slots[bundle.to].row;
    for (std::size_t row = plan_.slots[bundle.from].row; row != last;) {
      row = row < last ? row + 1 : row - 1;
      const std::size_t before = way.back();
      way.push_back(row == last ? bundle.to : lane(bundle, row));
      if (std::ranges::count(plan_.slots[before].neighbours, way.back()) > 0) continue;
      plan_.slots[before].neighbours.push_back(way.back());
      plan_.slots[way.back()].neighbours.push_back(before);
    }
    plan_.ways.push_back(std::move(way));
  }

  /// Moves a row's slots as little as it can for none to overlap, and for all to be within the width. Slots
  /// that touch form a block, which stands at the mean of where its members want to be.
  void spread(const std::vector<std::size_t>& row) {
    struct Run {
      double left, width, count;
    };
    std::vector<Run> runs;
    for (const std::size_t index : row) {
      const Slot& slot = plan_.slots[index];
      Run run{slot.x - slot.width / 2, slot.width, 1};
      const auto inside = [&] { return std::max(0.0, std::min(run.left, width_ - run.width)); };
      for (; !runs.empty() && runs.back().left + runs.back().width > inside(); runs.pop_back()) {
        const Run before = runs.back();
        const double count = before.count + run.count;
        run = {(before.left * before.count + (run.left - before.width) * run.count) / count,
               before.width + run.width, count};
      }
      runs.push_back({inside(), run.width, run.count});
    }
    auto index = row.begin();
    for (Run run : runs) {
      for (; run.count > 0; --run.count) {
        Slot& slot = plan_.slots[*index++];
        slot.x = std::round(run.left + slot.width / 2);
        run.left += slot.width;
      }
    }
  }

  /// Draws each slot to its neighbours in the rows that `counts`.
  template <typename Test>
  void settle(std::vector<std::size_t>& row, Test counts) {
    for (const std::size_t index : row) {
      double sum = 0;
      double weight = 0;
      for (const std::size_t neighbour : plan_.slots[index].neighbours) {
        if (!counts(plan_.slots[neighbour].row)) continue;
        // A lane holds to the next one, which keeps long lines straight.
        const double pull = plan_.slots[index].item || plan_.slots[neighbour].item ? 1 : 4;
        sum += plan_.slots[neighbour].x * pull;
        weight += pull;
      }
      if (weight > 0) plan_.slots[index].x = sum / weight;
    }
    std::ranges::stable_sort(row, {}, [&](std::size_t index) { return plan_.slots[index].x; });
    spread(row);
  }

  double sideways_length() const {
    double length = 0;
    for (const Slot& slot : plan_.slots) {
      for (const std::size_t neighbour : slot.neighbours)
        length += std::abs(slot.x - plan_.slots[neighbour].x);
    }
    return length;
  }

  /// Sweeps down and up, at first minding only the row before, and keeps the state with the shortest lines.
  void untangle() {
    for (Slot& slot : plan_.slots) slot.x = width_ / 2;
    std::optional<std::pair<double, LayerPlan>> best;
    const std::size_t rows = plan_.rows.size();
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      const bool down = sweep % 2 == 0;
      for (std::size_t step = 0; step < rows; ++step) {
        const std::size_t row = down ? step : rows - 1 - step;
        settle(plan_.rows[row],
               [&](std::size_t other) { return sweep >= sweeps / 2 || (other < row) == down; });
      }
      if (const double length = sideways_length(); !best || length < best->first) best.emplace(length, plan_);
    }
    plan_ = std::move(best->second);
  }

  const Sketch& sketch_;
  double width_;
  std::vector<std::size_t> order_;
  std::vector<std::vector<std::size_t>> above_;
  std::vector<std::vector<std::size_t>> below_;
  std::map<std::tuple<LaneOwner, std::size_t, Dash, std::string_view>, std::size_t> lanes_;
  LayerPlan plan_;
};

}  // namespace

LayerPlan plan_layers(const Sketch& sketch, const std::vector<double>& box_widths, double width) {
  return LayerPlanner(sketch, box_widths, width).plan();
}

}  // namespace rabbitmq_graph
