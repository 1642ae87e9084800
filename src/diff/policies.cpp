#include <fmt/format.h>

#include <map>

#include "diff/comparison.hpp"

namespace rabbitmq_graph {
namespace {

/// Policies and operator policies are compared alike.
struct PolicyFamily {
  const char* noun;
  Aspect aspect;
  std::vector<Policy> Topology::*list;
  const Policy* (Topology::*find)(std::string_view, std::string_view) const;
  std::string Queue::*of_queue;
};

constexpr PolicyFamily policy_families[] = {
    {"policy", Aspect::settings, &Topology::policies, &Topology::find_policy, &Queue::policy},
    {"operator policy", Aspect::operator_policies, &Topology::operator_policies,
     &Topology::find_operator_policy, &Queue::operator_policy},
};

Settings settings_of(const Policy& policy) {
  Settings settings = as_settings(policy.definition);
  settings["pattern"] = {policy.pattern};
  settings["apply-to"] = {policy.apply_to};
  settings["priority"] = {std::to_string(policy.priority)};
  return settings;
}

using Subjects = std::map<const Policy*, Place>;

Subjects subjects_of(const PolicyFamily& family, const Side& side) {
  Subjects subjects;
  for (std::size_t i = 0; i < side.twins.size(); ++i) {
    const Vertex& vertex = side.graph.vertices()[i];
    const Policy* policy =
        vertex.queue != nullptr
            ? (side.topology.*family.find)(vertex.ref.vhost, vertex.queue->*family.of_queue)
        : vertex.exchange != nullptr ? side.topology.find_policy(vertex.ref.vhost, vertex.exchange->policy)
                                     : nullptr;
    if (policy != nullptr) subjects[policy].vertices.push_back(i);
  }
  return subjects;
}

void report_lone_policies(const PolicyFamily& family, const Side& side, const Side& other, Subjects& subjects,
                          Differences& differences) {
  for (const Policy& policy : side.topology.*family.list) {
    if ((other.topology.*family.find)(policy.vhost, policy.name) != nullptr ||
        !other.topology.knows(family.aspect, policy.vhost))
      continue;
    const std::string text = fmt::format("{} {} {}", family.noun, policy.name, name_of(side.own_change));
    differences.push_back(side.only_here(Difference::Of::policy, policy.vhost, text, subjects[&policy]));
    differences.back().details = listed_settings(settings_of(policy));
  }
}

}  // namespace

void compare_policies(const Side& before, const Side& after, Differences& differences) {
  for (const PolicyFamily& family : policy_families) {
    if (before.topology.*family.list == after.topology.*family.list) continue;
    Subjects old_subjects = subjects_of(family, before);
    Subjects new_subjects = subjects_of(family, after);
    report_lone_policies(family, before, after, old_subjects, differences);
    report_lone_policies(family, after, before, new_subjects, differences);
    for (const Policy& old : before.topology.*family.list) {
      const Policy* now = (after.topology.*family.find)(old.vhost, old.name);
      if (now == nullptr) continue;
      auto details = changed_settings(settings_of(old), settings_of(*now));
      if (details.empty()) continue;
      differences.push_back({Difference::Of::policy, Change::changed, old.vhost,
                             fmt::format("{} {} changed", family.noun, old.name), std::move(details),
                             old_subjects[&old], new_subjects[now]});
    }
  }
}

}  // namespace rabbitmq_graph
