#include <fmt/format.h>

#include <map>

#include "diff/comparison.hpp"

namespace rabbitmq_graph {

void compare_permissions(const Side& before, const Side& after, Differences& differences) {
  // By vhost and account: the old patterns and the new ones.
  std::map<std::pair<std::string, std::string>, std::pair<Settings, Settings>> grants;
  for (const Side* side : {&before, &after}) {
    for (const auto& [vhost, account, configure, write, read] : side->topology.permissions) {
      if (!both_know(before, after, Aspect::permissions, vhost)) continue;
      auto& [was, is] = grants[{vhost, account}];
      (side == &before ? was : is) =
          as_settings({{"configure", {configure}}, {"write", {write}}, {"read", {read}}});
    }
  }
  // A topic permission only narrows the account's permission in the vhost, so it counts as part of that.
  for (const Side* side : {&before, &after}) {
    for (const auto& [vhost, account, exchange, write, read] : side->topology.topic_permissions) {
      const auto grant = grants.find({vhost, account});
      if (grant == grants.end() || !both_know(before, after, Aspect::topic_permissions, vhost)) continue;
      Settings& patterns = side == &before ? grant->second.first : grant->second.second;
      if (!patterns.empty())
        patterns.merge(
            as_settings({{"write keys at " + exchange, {write}}, {"read keys at " + exchange, {read}}}));
    }
  }
  for (const auto& [name, patterns] : grants) {
    const auto& [was, is] = patterns;
    const Change change = was.empty() ? Change::added : is.empty() ? Change::removed : Change::changed;
    auto details =
        change == Change::changed ? changed_settings(was, is) : listed_settings(was.empty() ? is : was);
    if (details.empty()) continue;
    differences.push_back({Difference::Of::permission, change, name.first,
                           fmt::format("permission of account {} {}", name.second, name_of(change)),
                           std::move(details)});
  }
}

}  // namespace rabbitmq_graph
