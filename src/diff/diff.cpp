#include "rabbitmq_graph/diff/diff.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "diff/comparison.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

bool is_selected(const Compared& side, const Place& place) {
  const auto vertex = [&](std::size_t index) { return side.selection.chosen[index]; };
  const auto connection = [&](std::size_t index) {
    const Connection& ends = side.graph.connections()[index];
    return (vertex(ends.from) || vertex(ends.to)) && !side.selection.hidden[ends.from] &&
           !side.selection.hidden[ends.to];
  };
  return std::any_of(place.vertices.begin(), place.vertices.end(), vertex) ||
         std::any_of(place.connections.begin(), place.connections.end(), connection);
}

bool selects_all(const Compared& side) {
  const std::vector<bool>& chosen = side.selection.chosen;
  return std::find(chosen.begin(), chosen.end(), false) == chosen.end();
}

std::vector<std::string> uncompared(const Topology& before, const Topology& after,
                                    std::set<std::string> vhosts) {
  constexpr auto compared = std::to_array<std::pair<Aspect, const char*>>({
      {Aspect::objects, "unlisted objects"},
      {Aspect::exchanges, "exchanges"},
      {Aspect::settings, "settings"},
      {Aspect::operator_policies, "operator policies"},
      {Aspect::consumers, "consumers"},
      {Aspect::exclusive_queues, "exclusive queues"},
      {Aspect::links, "shovels and federation"},
      {Aspect::forwarding, "forwarding rules"},
  });
  std::vector<std::string> names;
  std::vector<std::string> hidden;
  std::erase_if(vhosts, [&](const std::string& vhost) {
    const bool is_hidden = !before.knows(Aspect::vhosts, vhost) || !after.knows(Aspect::vhosts, vhost);
    if (is_hidden) hidden.push_back("vhost " + vhost);
    return is_hidden;
  });
  for (const auto& entry : compared) {
    const auto is_unseen = [&](const std::string& vhost) {
      return !before.knows(entry.first, vhost) || !after.knows(entry.first, vhost);
    };
    if (std::any_of(vhosts.begin(), vhosts.end(), is_unseen)) names.emplace_back(entry.second);
  }
  if (!before.down_nodes.empty() || !after.down_nodes.empty())
    names.emplace_back("queues on a node that is down");
  if (!hidden.empty()) names.push_back(short_list(hidden));
  return names;
}

}  // namespace

Diff diff_topologies(const Compared& before, const Compared& after) {
  const Side old_side(before, after.graph, Change::removed);
  const Side new_side(after, before.graph, Change::added);
  Diff diff;
  compare_objects(old_side, new_side, diff.differences);
  report_destroyed(old_side, new_side, diff.differences);
  compare_policies(old_side, new_side, diff.differences);
  compare_connections(old_side, new_side, diff.differences);
  compare_permissions(old_side, new_side, diff.differences);
  compare_links(old_side, new_side, diff.differences);
  if (!selects_all(before) || !selects_all(after)) {
    std::erase_if(diff.differences, [&](const Difference& difference) {
      return !is_selected(before, difference.before) && !is_selected(after, difference.after);
    });
  }
  std::sort(diff.differences.begin(), diff.differences.end(), [](const Difference& a, const Difference& b) {
    return std::tie(a.vhost, a.of, a.text, a.details) < std::tie(b.vhost, b.of, b.text, b.details);
  });

  std::set<std::string> vhosts(old_side.topology.vhosts.begin(), old_side.topology.vhosts.end());
  vhosts.insert(new_side.topology.vhosts.begin(), new_side.topology.vhosts.end());
  diff.uncompared = uncompared(old_side.topology, new_side.topology, vhosts);
  try {
    if (!diff.differences.empty()) diff.affected = affected_by(old_side, new_side);
  } catch (const Error& limit) {
    // The differences stand without it.
    diff.uncompared.push_back(fmt::format("who is affected ({})", limit.what()));
  }
  diff.several_vhosts = vhosts.size() > 1;
  return diff;
}

std::string caveat_of(const Diff& diff) { return "Not compared: " + join(diff.uncompared, ", ") + "."; }

}  // namespace rabbitmq_graph
