#include "layout/bus_plan.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <string_view>
#include <tuple>
#include <utility>

#include "layout/bus_roles.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::size_t none = std::numeric_limits<std::size_t>::max();
constexpr std::size_t hub_children = 8;
constexpr std::size_t max_branch_rows = 10;
constexpr std::size_t max_branch_depth = 5;
constexpr std::size_t max_feeders = 16;
constexpr std::size_t max_hub_feeders = 64;
constexpr std::size_t max_twins = 11;

/// Each item gets at most one parent, and the trees that result are cut until they are shallow. A bundle that
/// is left over gets a line to a copy of one of its ends where that reads well, and else is a reference.
class Planner {
 public:
  explicit Planner(const Sketch& sketch)
      : sketch_(sketch),
        stage_line_(stage_lines(sketch)),
        is_entry_(entries_of(sketch)),
        parent_line_(sketch.items.size(), none),
        child_count_(sketch.items.size()) {
    plan_.main_spot.assign(sketch.items.size(), none);
    plan_.spot_count.resize(sketch.items.size());
    plan_.line_spot.resize(sketch.bundles.size());
  }

  BusPlan plan() && {
    choose_parents();
    cut_cycles();
    cut_large_branches();
    plant_trees();
    join_twins();
    for (const std::size_t root : plan_.roots) {
      for (std::optional stage = root; stage; stage = plan_.spots[*stage].next_stage)
        choose_main_spots(*stage);
    }
    return std::move(plan_);
  }

 private:
  std::size_t from(std::size_t bundle) const { return sketch_.bundles[bundle].from; }
  std::size_t to(std::size_t bundle) const { return sketch_.bundles[bundle].to; }
  std::size_t parent(std::size_t item) const { return from(parent_line_[item]); }
  Kind kind(std::size_t item) const { return sketch_.items[item].kind; }

  bool is_detour(std::size_t bundle) const { return rabbitmq_graph::is_detour(sketch_.bundles[bundle]); }

  /// The line from an item to the next stage of its chain.
  std::optional<std::size_t> onward_line(std::size_t item) const {
    for (const std::size_t bundle : sketch_.items[item].out) {
      if (stage_line_[to(bundle)] == bundle) return bundle;
    }
    return std::nullopt;
  }

  /// Whether a box for `guest` may stand in the frame of `host` without seeming to be in the wrong vhost.
  bool may_visit(std::size_t guest, std::size_t host) const {
    const std::string_view frame = sketch_.items[guest].frame;
    return guest != host && (frame.empty() || frame == sketch_.items[host].frame);
  }

  /// An application with several senders is repeated beside each of them.
  bool follows_senders(std::size_t item) const {
    return !lives_in_vhost(kind(item)) && kind(item) != Kind::entity && sketch_.items[item].in.size() > 1;
  }

  void cut(std::size_t item) {
    --child_count_[parent(item)];
    parent_line_[item] = none;
  }

  void choose_parents() {
    const std::vector<Supply> supply = supply_of(sketch_);
    for (std::size_t item = 0; item < sketch_.items.size(); ++item) {
      const Indexes in = sketch_.items[item].in;
      if (in.empty() || stage_line_[item] || (in.size() > 1 && kind(item) != Kind::queue)) continue;
      // The sender that most surely has messages, then the one with most to say, then the busiest.
      const auto cost = [&](std::size_t bundle) {
        return std::tuple(!may_visit(item, from(bundle)), is_detour(bundle), supply[from(bundle)],
                          none - sketch_.bundles[bundle].labels.size(),
                          none - sketch_.items[from(bundle)].out.size());
      };
      const std::size_t best = *std::min_element(
          in.begin(), in.end(), [&](std::size_t a, std::size_t b) { return cost(a) < cost(b); });
      const bool same_frame = sketch_.items[item].frame == sketch_.items[from(best)].frame;
      if (from(best) == item || !same_frame || (is_detour(best) && in.size() > 1)) continue;
      parent_line_[item] = best;
      ++child_count_[from(best)];
    }
  }

  /// A ring of parents is opened at its detour, else at its busiest exchange, which becomes the root.
  void cut_cycles() {
    std::vector<std::size_t> walk_of(sketch_.items.size(), none);
    for (std::size_t start = 0; start < walk_of.size(); ++start) {
      std::size_t item = start;
      for (; walk_of[item] == none && parent_line_[item] != none; item = parent(item)) walk_of[item] = start;
      if (walk_of[item] != start) continue;
      const auto merit = [&](std::size_t each) {
        return std::tuple(is_detour(parent_line_[each]), kind(each) == Kind::exchange, child_count_[each],
                          none - each);
      };
      std::size_t root = item;
      for (std::size_t other = parent(item); other != item; other = parent(other)) {
        if (merit(other) > merit(root)) root = other;
      }
      cut(root);
    }
  }

  bool leads_to_copy(std::size_t bundle) const {
    const std::size_t target = to(bundle);
    const bool crosses_frames = sketch_.items[target].in.size() == 1 && parent_line_[target] == none &&
                                sketch_.items[target].frame != sketch_.items[from(bundle)].frame;
    return (follows_senders(target) || crosses_frames) && may_visit(target, from(bundle));
  }

  /// From the leaves up, so that no tree is deep and a hub's columns stay narrow.
  void cut_large_branches() {
    std::vector<std::size_t> waiting = child_count_;
    std::vector<std::size_t> rows(waiting.size());
    std::vector<std::size_t> depth(waiting.size(), 1);
    std::vector<std::size_t> ready;
    for (std::size_t item = 0; item < waiting.size(); ++item) {
      if (waiting[item] == 0) ready.push_back(item);
    }
    while (!ready.empty()) {
      const std::size_t item = ready.back();
      ready.pop_back();
      const Indexes out = sketch_.items[item].out;
      const auto copies = static_cast<std::size_t>(
          std::count_if(out.begin(), out.end(), [&](std::size_t bundle) { return leads_to_copy(bundle); }));
      child_count_[item] += copies;
      rows[item] = std::max<std::size_t>(1, rows[item] + copies);
      if (parent_line_[item] == none) continue;
      const std::size_t above = parent(item);
      if (child_count_[item] >= hub_children || onward_line(item) || rows[item] > max_branch_rows ||
          depth[item] > max_branch_depth) {
        cut(item);
      } else {
        rows[above] += rows[item];
        depth[above] = std::max(depth[above], depth[item] + 1);
      }
      if (--waiting[above] == 0) ready.push_back(above);
    }
  }

  std::size_t add_spot(std::size_t item, std::size_t line) {
    const std::size_t spot = plan_.spots.size();
    plan_.spots.push_back({item});
    ++plan_.spot_count[item];
    if (line != none) {
      plan_.spots[spot].lines = {line};
      plan_.line_spot[line] = spot;
    }
    return spot;
  }

  std::size_t grow(std::size_t item) {
    const std::size_t spot = add_spot(item, stage_line_[item].value_or(parent_line_[item]));
    for (const std::size_t bundle : sketch_.items[item].out) {
      const bool is_branch = parent_line_[to(bundle)] == bundle;
      if (!is_branch && !leads_to_copy(bundle)) continue;
      const std::size_t child = is_branch ? grow(to(bundle)) : add_spot(to(bundle), bundle);
      plan_.spots[spot].children.push_back(child);
    }
    return spot;
  }

  /// A root's tree, and that of each further stage if it heads a chain.
  void plant(std::size_t item) {
    std::size_t spot = plan_.roots.emplace_back(grow(item));
    plan_.spots[spot].is_entry = is_entry_[item];
    while (const auto line = onward_line(plan_.spots[spot].item)) {
      const std::size_t next = grow(to(*line));
      plan_.spots[std::exchange(spot, next)].next_stage = next;
    }
  }

  /// All of a root's senders or none, so that no arbitrary few stand for the rest.
  void add_feeders(std::size_t root) {
    const std::size_t item = plan_.spots[root].item;
    std::vector<std::size_t> lines;
    for (const std::size_t bundle : sketch_.items[item].in) {
      if (plan_.line_spot[bundle] || is_detour(bundle) || !may_visit(from(bundle), item)) continue;
      if (!is_entry_[from(bundle)]) lines.push_back(bundle);
    }
    if (lines.size() > (has_trunk(plan_, plan_.spots[root]) ? max_hub_feeders : max_feeders)) return;
    for (const std::size_t line : lines) {
      const std::size_t feeder = add_spot(from(line), line);
      plan_.spots[feeder].is_feeder = true;
      plan_.spots[root].feeders.push_back(feeder);
    }
  }

  void plant_trees() {
    std::vector<std::size_t> leaves;
    for (std::size_t item = 0; item < sketch_.items.size(); ++item) {
      if (parent_line_[item] != none || stage_line_[item]) continue;
      if (child_count_[item] > 0 || is_entry_[item] || onward_line(item)) {
        plant(item);
      } else {
        leaves.push_back(item);
      }
    }
    for (const std::size_t root : plan_.roots) add_feeders(root);
    // Receivers first, since that gives a place to many of those that only send.
    std::stable_partition(leaves.begin(), leaves.end(),
                          [&](auto item) { return !sketch_.items[item].in.empty(); });
    for (const std::size_t item : leaves) {
      if (plan_.spot_count[item] > 0) continue;
      plant(item);
      add_feeders(plan_.roots.back());
    }
  }

  using Ending = std::tuple<std::size_t, ConnectionKind, std::vector<Label>>;

  /// What a spot leads to; empty unless that is nothing but copies.
  std::vector<Ending> endings_of(const Spot& spot) const {
    std::vector<Ending> endings;
    for (const std::size_t child : spot.children) {
      const std::size_t line = plan_.spots[child].lines.front();
      if (!leads_to_copy(line)) return {};
      endings.emplace_back(to(line), sketch_.bundles[line].kind, sketch_.bundles[line].labels);
    }
    return endings;
  }

  void share_children(std::size_t first, std::size_t twin) {
    plan_.spots[first].twins.push_back(twin);
    const std::vector<std::size_t> dropped = std::exchange(plan_.spots[twin].children, {});
    for (std::size_t i = 0; i < dropped.size(); ++i) {
      const std::size_t kept = plan_.spots[first].children[i];
      const std::size_t line = plan_.spots[dropped[i]].lines.front();
      plan_.spots[kept].lines.push_back(line);
      plan_.line_spot[line] = kept;
      --plan_.spot_count[to(line)];
    }
  }

  void join_twins() {
    for (Spot& spot : plan_.spots) {
      if (spot.children.size() < 2) continue;
      std::map<std::vector<Ending>, std::size_t> first_with;
      std::vector<std::size_t> kept;
      for (const std::size_t child : spot.children) {
        std::vector<Ending> endings = endings_of(plan_.spots[child]);
        std::size_t first = child;
        if (!endings.empty()) {
          std::size_t& known = first_with.try_emplace(std::move(endings), child).first->second;
          if (plan_.spots[known].twins.size() == max_twins) known = child;
          first = known;
        }
        if (first == child) {
          kept.push_back(child);
        } else {
          share_children(first, child);
        }
      }
      spot.children = std::move(kept);
    }
  }

  /// An item's main spot is the one in its own tree, else its first copy, and a feeder only as a last resort.
  void choose_main_spots(std::size_t index) {
    const auto rank = [&](const Spot& spot) {
      const std::size_t own_line = stage_line_[spot.item].value_or(parent_line_[spot.item]);
      if (spot.lines.empty() || (!spot.is_feeder && own_line == spot.lines.front())) return 2;
      return spot.is_feeder ? 0 : 1;
    };
    const Spot& spot = plan_.spots[index];
    std::size_t& main = plan_.main_spot[spot.item];
    if (main == none || rank(spot) > rank(plan_.spots[main])) main = index;
    for (const auto* others : {&spot.feeders, &spot.twins, &spot.children}) {
      for (const std::size_t other : *others) choose_main_spots(other);
    }
  }

  const Sketch& sketch_;
  std::vector<std::optional<std::size_t>> stage_line_;
  std::vector<bool> is_entry_;
  std::vector<std::size_t> parent_line_;
  std::vector<std::size_t> child_count_;
  BusPlan plan_;
};

}  // namespace

BusPlan plan_bus(const Sketch& sketch) { return Planner(sketch).plan(); }

bool has_trunk(const BusPlan& plan, const Spot& spot) {
  std::size_t children = spot.children.size();
  for (const std::size_t child : spot.children) children += plan.spots[child].twins.size();
  return children >= hub_children;
}

}  // namespace rabbitmq_graph
