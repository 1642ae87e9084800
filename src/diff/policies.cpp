#include <fmt/format.h>

#include <map>

#include "diff/comparison.hpp"

namespace rabbitmq_graph {
namespace {

using Of = Difference::Of;

Settings settings_of(const Policy& policy) {
  Settings settings = as_settings(policy.definition);
  settings["pattern"] = {policy.pattern};
  settings["apply-to"] = {policy.apply_to};
  settings["priority"] = {std::to_string(policy.priority)};
  return settings;
}

std::map<const Policy*, Place> subjects_of_policies(const Side& side) {
  std::map<const Policy*, Place> subjects;
  for (std::size_t i = 0; i < side.twins.size(); ++i) {
    const Vertex& vertex = side.graph.vertices()[i];
    if (vertex.queue == nullptr && vertex.exchange == nullptr) continue;
    const std::string& name = vertex.queue != nullptr ? vertex.queue->policy : vertex.exchange->policy;
    if (const Policy* policy = side.topology.find_policy(vertex.ref.vhost, name))
      subjects[policy].vertices.push_back(i);
  }
  return subjects;
}

void report_lone_policies(const Side& side, const Side& other, std::map<const Policy*, Place>& subjects,
                          Differences& differences) {
  for (const Policy& policy : side.topology.policies) {
    if (other.topology.find_policy(policy.vhost, policy.name) != nullptr ||
        !other.topology.knows(Aspect::settings, policy.vhost)) {
      continue;
    }
    const std::string text = fmt::format("policy {} {}", policy.name, name_of(side.own_change));
    differences.push_back(side.only_here(Of::policy, policy.vhost, text, subjects[&policy]));
    differences.back().details = listed_settings(settings_of(policy));
  }
}

}  // namespace

void compare_policies(const Side& before, const Side& after, Differences& differences) {
  if (before.topology.policies == after.topology.policies) return;
  auto old_subjects = subjects_of_policies(before);
  auto new_subjects = subjects_of_policies(after);
  report_lone_policies(before, after, old_subjects, differences);
  report_lone_policies(after, before, new_subjects, differences);
  for (const Policy& old : before.topology.policies) {
    const Policy* now = after.topology.find_policy(old.vhost, old.name);
    if (now == nullptr || *now == old) continue;
    differences.push_back({Of::policy, Change::changed, old.vhost, "policy " + old.name + " changed",
                           changed_settings(settings_of(old), settings_of(*now)), old_subjects[&old],
                           new_subjects[now]});
  }
}

}  // namespace rabbitmq_graph
