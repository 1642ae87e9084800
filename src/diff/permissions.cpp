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
