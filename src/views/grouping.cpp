#include "rabbitmq_graph/views/grouping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "rabbitmq_graph/support/text.hpp"
#include "views/group_names.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::size_t max_groups = 40;

/// Keeps the largest groups, and puts all the others, with `rest`, in a last one.
void gather_the_smallest(std::vector<NodeGroup>& groups, std::vector<std::size_t> rest) {
  std::ranges::stable_sort(groups, std::greater{}, [](const NodeGroup& group) { return group.nodes.size(); });
  for (; groups.size() >= max_groups; groups.pop_back()) {
    rest.insert(rest.end(), groups.back().nodes.begin(), groups.back().nodes.end());
  }
  std::ranges::sort(groups, {}, &NodeGroup::name);
  std::ranges::sort(rest);
  std::string name = "(others)";
  while (std::ranges::count(groups, name, &NodeGroup::name) > 0) name += '\'';
  groups.push_back({name, std::move(rest)});
}

Node node_for(const NodeGroup& group, const Diagram& diagram) {
  const Ref ref{Kind::group, "", group.name};
  Node node{node_id(ref), ref};
  std::map<Kind, std::size_t> kinds;
  std::size_t missing = 0;
  for (const std::size_t index : group.nodes) {
    const Node& member = diagram.nodes[index];
    node.members.push_back(member.id);
    if (member.alarm > node.alarm) {
      node.alarm = member.alarm;
      node.alarm_reason = member.ref.name + ": " + member.alarm_reason;
    }
    ++(member.status == Status::missing ? missing : kinds[member.ref.kind]);
  }
  for (const auto& [kind, count] : kinds) {
    node.captions.push_back(kind == Kind::entity && count > 1 ? fmt::format("{} entities", count)
                                                              : count_of(count, name_of(kind)));
  }
  if (missing > 0) node.captions.push_back(fmt::format("{} missing", missing));
  if (node.alarm != Alarm::none) node.captions.push_back(node.alarm_reason);
  return node;
}

/// An edge within a group is left out, and one that touches no group stays as it is.
std::vector<Edge> edges_between(const Diagram& result, const Diagram& whole,
                                const std::vector<std::size_t>& place) {
  const auto is_group = [&](std::size_t node) { return result.nodes[node].ref.kind == Kind::group; };
  std::vector<Edge> kept;
  std::map<std::tuple<std::size_t, std::size_t, ConnectionKind>, Edge> counted;
  // A line of the services view stands for all the flows between its two ends.
  std::vector<std::size_t> flows(whole.edges.size());
  for (const Route& route : whole.routes) ++flows[route.last_edge];
  for (std::size_t index = 0; index < whole.edges.size(); ++index) {
    Edge edge = whole.edges[index];
    edge.from = place[edge.from];
    edge.to = place[edge.to];
    if (!is_group(edge.from) && !is_group(edge.to)) {
      kept.push_back(std::move(edge));
    } else if (edge.from != edge.to) {
      Edge& sum = counted.try_emplace({edge.from, edge.to, edge.kind}, edge).first->second;
      sum.count += edge.kind == ConnectionKind::sends ? flows[index] : 1;
      if (sum.label != edge.label) sum.label.clear();
      sum.evidence = std::min(sum.evidence, edge.evidence);
      sum.certain = sum.certain || edge.certain;
      sum.dangling = sum.dangling && edge.dangling;
    }
  }
  for (auto& entry : counted) kept.push_back(std::move(entry.second));
  return kept;
}

}  // namespace

std::vector<NodeGroup> groups_of(const Diagram& diagram, GroupBy by) {
  const std::vector<std::string> names = group_names(diagram, by);
  std::map<std::string_view, std::vector<std::size_t>> nodes_by_name;
  for (std::size_t node = 0; node < names.size(); ++node) nodes_by_name[names[node]].push_back(node);

  std::vector<NodeGroup> groups;
  std::vector<std::size_t> loose;
  for (auto& [name, nodes] : nodes_by_name) {
    // A word that only one name has says less than that name.
    if (name.empty() || (by == GroupBy::prefix && nodes.size() == 1)) {
      loose.insert(loose.end(), nodes.begin(), nodes.end());
    } else {
      groups.push_back({std::string(name), std::move(nodes)});
    }
  }
  if (by == GroupBy::owner) loose.clear();  // What has no owner is for the reader to see.
  if (groups.size() + loose.size() > max_groups) gather_the_smallest(groups, std::move(loose));
  return groups;
}

Diagram grouped(const Diagram& diagram, GroupBy by) {
  const std::vector<NodeGroup> groups = groups_of(diagram, by);
  if (groups.empty()) return diagram;
  Diagram result{.view = diagram.view, .notes = diagram.notes};
  constexpr auto unplaced = static_cast<std::size_t>(-1);
  std::vector<std::size_t> place(diagram.nodes.size(), unplaced);
  for (const NodeGroup& group : groups) {
    for (const std::size_t node : group.nodes) place[node] = result.nodes.size();
    result.nodes.push_back(node_for(group, diagram));
  }
  // Groups reach across vhosts, so there are no frames to tell a node's.
  const bool several_vhosts = vhosts_of(diagram).size() > 1;
  for (std::size_t node = 0; node < place.size(); ++node) {
    if (place[node] != unplaced) continue;
    place[node] = result.nodes.size();
    Node& kept = result.nodes.emplace_back(diagram.nodes[node]);
    if (several_vhosts && !kept.ref.vhost.empty()) kept.captions.push_back("vhost " + kept.ref.vhost);
  }
  result.edges = edges_between(result, diagram, place);
  return result;
}

}  // namespace rabbitmq_graph
