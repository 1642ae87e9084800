#include "flow/permits.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "rabbitmq_graph/error.hpp"

namespace rabbitmq_graph {
namespace {

/// Nothing for a pattern that allows nothing, or names that nobody would choose.
std::optional<Pattern> narrow_pattern(const std::string& source) try {
  if (source.empty() || source == "^$") return std::nullopt;
  Pattern pattern(source);
  // A pattern that takes such nonsense is a catch-all, however it is spelled.
  const auto allows = [&](const char* name) { return pattern.matches(name); };
  if (std::ranges::any_of(std::array{"zqj", "zqj.7_zqj-zqj"}, allows)) return std::nullopt;
  return pattern;
} catch (const Error&) {
  // The broker lets such an account do nothing.
  return std::nullopt;
}

}  // namespace

Permits::Permits(const Topology& topology, std::string Permission::*right) {
  if (topology.permissions.empty()) return;
  std::map<std::string_view, std::set<std::string_view>> applications;
  for (const Consumer& consumer : topology.consumers) {
    if (consumer.application.named_by != Naming::none)
      applications[consumer.account].insert(consumer.application.name);
  }
  for (const Permission& permission : topology.permissions) {
    auto pattern = narrow_pattern(permission.*right);
    if (!pattern) continue;
    const auto& names = applications[permission.account];
    Grants& grants = by_vhost_[permission.vhost];
    grants.holders.emplace_back(names.size() == 1 ? *names.begin() : permission.account);
    grants.patterns.add(std::move(*pattern));
  }
}

std::vector<std::string> Permits::holders(const Ref& object) const {
  std::vector<std::string> found;
  const auto grants = by_vhost_.find(object.vhost);
  if (grants == by_vhost_.end()) return found;
  const auto& [holders, patterns] = grants->second;
  for (const std::size_t number : patterns.candidates(object.name)) {
    if (patterns[number].matches(object.name)) found.push_back(holders[number]);
  }
  return found;
}

}  // namespace rabbitmq_graph
