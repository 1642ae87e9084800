#include "cli/diff_sides.hpp"

#include <algorithm>

#include "rabbitmq_graph/diff/alignment.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/model/guessed_names.hpp"
#include "rabbitmq_graph/model/temporary_names.hpp"

namespace rabbitmq_graph {
namespace {

/// A broker's address may hold a password, and is left out.
std::string name_of_side(const std::string& path) {
  return path.empty() ? "the live broker" : path == "-" ? "stdin" : path;
}

/// `--vhost` may use either name of a mapped vhost. Returns the pairs that it leaves in.
VhostNames choose_vhosts(const VhostNames& names, std::vector<std::string>& old_ones,
                         std::vector<std::string>& new_ones) {
  if (new_ones.empty()) return names;
  VhostNames chosen;
  for (std::size_t i = 0; i < new_ones.size(); ++i) {
    auto pair = std::ranges::find(names, new_ones[i], &VhostNames::value_type::second);
    if (pair == names.end()) pair = names.find(new_ones[i]);
    if (pair == names.end()) continue;
    std::tie(old_ones[i], new_ones[i]) = *chosen.insert(*pair).first;
  }
  return chosen;
}

bool waits_for_names(const Topology& topology) {
  const auto lacks = [&](Aspect aspect) {
    return std::ranges::count(topology.unseen, aspect, &Unseen::aspect) > 0;
  };
  return lacks(Aspect::accounts) && lacks(Aspect::objects);
}

}  // namespace

void DiffSides::qualify(Diff& diff) const {
  diff.uncompared.insert(diff.uncompared.end(), uncompared.begin(), uncompared.end());
  if (!has_unknown_names) return;
  // A stand-in for a name or a key takes no message, and the real one may.
  diff.affected.clear();
  diff.uncompared.emplace_back("who is affected (some names are unknown until apply)");
}

DiffSides load_sides(const std::string& old_path, SourceArguments new_source, const VhostNames& names) {
  SourceOptions& now = new_source.source;
  SourceOptions old{.read_topology = old_path, .vhosts = now.vhosts, .cluster = now.cluster};
  const VhostNames mapped = choose_vhosts(names, old.vhosts, now.vhosts);
  old.before_plan =
      open_as_plan(old) && now.read_topology.empty() && now.url.empty() && now.activemq_url.empty();
  if (old.before_plan) {
    old.with = now.with;
    now.read_topology = old_path;
    now.opened = old.opened;
  }
  Topology before = load_topology(old);
  old.opened.reset();
  require_some_vhost(before, old_path);
  LoadedSource after = load_source(new_source, std::bind_front(misses_consumer_of, std::cref(before)));

  const bool has_unknown_names = waits_for_names(before) || waits_for_names(after.topology);
  map_vhosts(before, after.topology, mapped);
  share_declared_vhosts(before, after.topology);
  require_vhosts_of(before, old_path, after.topology);
  share_declared_names(before, after.topology);
  forget_idle_instances(before, after.topology);
  std::vector<std::string> uncompared = fill_unknowns(before, after.topology);
  return {std::move(before),      std::move(after),
          name_of_side(old_path), old.before_plan ? "after apply" : name_of_side(now.read_topology),
          std::move(uncompared),  has_unknown_names};
}

void add_vhost_name(VhostNames& names, const std::string& old_and_new) {
  const std::size_t sign = old_and_new.find('=');
  if (sign == 0 || sign == std::string::npos || sign + 1 == old_and_new.size())
    throw Error("--map-vhost takes OLD=NEW, as in --map-vhost=shop-staging=shop");
  const std::string new_name = old_and_new.substr(sign + 1);
  if (std::ranges::count(names, new_name, &VhostNames::value_type::second) > 0 ||
      !names.emplace(old_and_new.substr(0, sign), new_name).second)
    throw Error("--map-vhost={} names a vhost that is mapped already", old_and_new);
}

}  // namespace rabbitmq_graph
