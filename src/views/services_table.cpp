#include "views/services_table.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

/// The keys between one service and each of its peers, by the peer's name and how that is known.
using Peers = std::map<std::pair<std::string, std::string>, std::set<std::string>>;

std::string party_name(const Node& node) {
  const std::string& name = node.ref.name.empty() ? node.label : node.ref.name;
  return lives_in_vhost(node.ref.kind)
             ? fmt::format("{} {} ({})", name_of(node.ref.kind), name, join(node.captions, ", "))
             : name;
}

std::string remarks_on(const Route& route) {
  std::vector<std::string> remarks;
  if (route.evidence == Evidence::key) remarks.emplace_back("guessed from the key");
  if (route.evidence == Evidence::permitted) remarks.emplace_back("may send");
  if (!route.certain) remarks.emplace_back("uncertain");
  if (route.is_answered) remarks.emplace_back("with reply");
  return remarks.empty() ? "" : " (" + join(remarks, ", ") + ")";
}

Cell cell_of(const Peers& peers, std::string_view preposition) {
  Cell cell;
  for (const auto& [peer, keys] : peers) {
    const std::string what = keys.empty() ? "messages" : join({keys.begin(), keys.end()}, ", ");
    cell.push_back(fmt::format("{} {} {}{}", what, preposition, peer.first, peer.second));
  }
  return cell;
}

}  // namespace

Table services_table(const Diagram& diagram) {
  std::vector<Peers> sends(diagram.nodes.size());
  std::vector<Peers> gets(diagram.nodes.size());
  for (const Route& route : diagram.routes) {
    for (auto* keys : {&sends[route.from][{party_name(diagram.nodes[route.to]), remarks_on(route)}],
                       &gets[route.to][{party_name(diagram.nodes[route.from]), remarks_on(route)}]}) {
      if (!route.label.empty()) keys->insert(route.label);
    }
  }
  std::multimap<std::pair<bool, std::string>, std::size_t> order;
  for (std::size_t i = 0; i < diagram.nodes.size(); ++i) {
    const Node& node = diagram.nodes[i];
    // A queue that stands in for a reader is told of by its sender's row.
    if (node.ref.kind != Kind::group && (!lives_in_vhost(node.ref.kind) || !sends[i].empty()))
      order.emplace(std::pair(lives_in_vhost(node.ref.kind), party_name(node)), i);
  }
  Table table{"Services", {"Service", "Owner", "Sends", "Gets"}};
  for (const auto& [name, node] : order) {
    const std::string& owner = details_of(diagram.nodes[node]).owner;
    table.rows.push_back({{name.second},
                          owner.empty() ? Cell{} : Cell{owner},
                          cell_of(sends[node], "to"),
                          cell_of(gets[node], "from")});
  }
  return table;
}

}  // namespace rabbitmq_graph
