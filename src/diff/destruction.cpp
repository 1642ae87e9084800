#include <fmt/format.h>

#include <map>
#include <set>

#include "diff/comparison.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {

void report_destroyed(const Side& before, const Side& after, Differences& differences) {
  if (after.topology.destroyed.empty()) return;
  std::map<std::size_t, std::size_t> by_old_vertex;
  for (std::size_t i = 0; i < differences.size(); ++i) {
    if (differences[i].of == Difference::Of::object && !differences[i].before.vertices.empty())
      by_old_vertex[differences[i].before.vertices.front()] = i;
  }
  // Between two plans, what both destroy is no difference.
  std::set<Ref> in_both;
  for (const Destroyed& each : before.topology.destroyed) in_both.insert(each.object);
  for (const auto& [object, bindings_lost] : after.topology.destroyed) {
    const auto old = before.graph.find(object);
    if (!old || !before.topology.has(object) || in_both.contains(object)) continue;
    const bool returns = after.topology.has(object);
    const std::string name = phrase(object, object.vhost);
    // A replacement that is forced by hand changes no setting.
    const auto [entry, is_new] = by_old_vertex.try_emplace(*old, differences.size());
    if (is_new)
      differences.push_back({Difference::Of::object,
                             returns ? Change::changed : Change::removed,
                             object.vhost,
                             name + " removed",
                             {},
                             {{*old}}});
    Difference& difference = differences[entry->second];
    if (returns) {
      difference.text = name + " replaced";
      difference.after = {{*before.twins[*old]}};
    }

    std::vector<std::string> losses;
    if (object.kind == Kind::queue) losses.emplace_back("its messages");
    if (returns && bindings_lost > 0)
      losses.push_back(count_of(bindings_lost, "binding") + " that the plan does not make again");
    if (losses.empty()) continue;
    difference.warning = fmt::format("{}{} will be {}, and will lose {}", name,
                                     after.topology.vhosts.size() > 1 ? " in vhost " + object.vhost : "",
                                     returns ? "replaced" : "deleted", join(losses, ", and "));
  }
}

}  // namespace rabbitmq_graph
