#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "check/checks.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"

namespace rabbitmq_graph {

// Every object that a picture draws as missing is found by one of these checks.

namespace {

Findings missing_exchanges(const Graph& graph, ConnectionKind kind, std::string_view verb,
                           std::string_view lost) {
  Findings findings;
  for (const Connection& connection : graph.connections()) {
    const Vertex& target = graph.vertices()[connection.to];
    if (connection.kind != kind || target.ref.kind != Kind::exchange || target.presence != Presence::missing)
      continue;
    findings.push_back(finding_at(
        graph, connection.from, fmt::format("{} exchange {}, which does not exist", verb, target.ref.name)));
    findings.back().cause =
        cause_at(graph, connection.to, fmt::format("does not exist, which loses the {} of", lost));
  }
  return findings;
}

bool is_binding(const Connection& connection) { return connection.binding != nullptr; }
bool is_publishing(const Connection& connection) { return connection.kind == ConnectionKind::publishes; }

bool is_plugin_link(const Connection& connection) {
  return connection.kind == ConnectionKind::shovel || connection.kind == ConnectionKind::federation;
}

std::vector<const Connection*> connections_at(const Graph& graph, std::size_t vertex) {
  std::vector<const Connection*> connections;
  for (const auto indexes : {graph.incoming(vertex), graph.outgoing(vertex)}) {
    for (const std::size_t index : indexes) connections.push_back(&graph.connections()[index]);
  }
  return connections;
}

/// A missing object and the connections that need it.
Finding missing_end(const Graph& graph, std::size_t end, const std::vector<const Connection*>& connections,
                    std::string_view lead) {
  Finding finding = finding_at(graph, end, "");
  std::set<std::string> names;
  for (const Connection* connection : connections) {
    const std::size_t other = connection->from == end ? connection->to : connection->from;
    finding.vertices.push_back(other);
    names.insert(is_plugin_link(*connection) ? phrase(connection)
                                             : phrase(graph.vertices()[other].ref, finding.vhost));
    if (!finding.place && connection->binding != nullptr) finding.place = connection->binding->declared_at;
    if (!finding.place && connection->link != nullptr) finding.place = connection->link->declared_at;
  }
  finding.message = fmt::format("does not exist, but {} {}", lead, short_list({names.begin(), names.end()}));
  return finding;
}

Findings missing_ends(const Graph& graph, bool (*counts)(const Connection&), std::string_view lead) {
  Findings findings;
  for (std::size_t i = 0; i < graph.vertices().size(); ++i) {
    if (graph.vertices()[i].presence != Presence::missing) continue;
    auto connections = connections_at(graph, i);
    std::erase_if(connections, [&](const Connection* connection) { return !counts(*connection); });
    if (!connections.empty()) findings.push_back(missing_end(graph, i, connections, lead));
  }
  return findings;
}

}  // namespace

Findings missing_dead_letter_exchanges(Inspection& inspection) {
  return missing_exchanges(inspection.graph, ConnectionKind::dead_letter, "dead-letters to", "dead letters");
}

Findings missing_alternate_exchanges(Inspection& inspection) {
  return missing_exchanges(inspection.graph, ConnectionKind::alternate, "sends unroutable messages to",
                           "unroutable messages");
}

Findings missing_binding_ends(Inspection& inspection) {
  return missing_ends(inspection.graph, is_binding, "has a binding with");
}

Findings missing_publish_targets(Inspection& inspection) {
  return missing_ends(inspection.graph, is_publishing, "is sent messages by");
}

Findings missing_link_ends(Inspection& inspection) {
  return missing_ends(inspection.graph, is_plugin_link, "is an end of");
}

Findings missing_described_objects(Inspection& inspection) {
  const Graph& graph = inspection.graph;
  const auto has_own_check = [](const Connection* each) {
    return is_binding(*each) || is_publishing(*each) || is_plugin_link(*each) ||
           each->kind == ConnectionKind::dead_letter || each->kind == ConnectionKind::alternate;
  };
  Findings findings;
  for (std::size_t i = 0; i < graph.vertices().size(); ++i) {
    if (graph.vertices()[i].presence != Presence::missing) continue;
    const auto connections = connections_at(graph, i);
    if (std::ranges::any_of(connections, has_own_check)) continue;
    findings.push_back(graph.vertices()[i].component != nullptr
                           ? finding_at(graph, i, "is described in the notes, but does not exist")
                           : missing_end(graph, i, connections, "is said to be connected with"));
  }
  return findings;
}

}  // namespace rabbitmq_graph
