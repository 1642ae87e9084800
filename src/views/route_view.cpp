#include "rabbitmq_graph/views/route_view.hpp"

#include <map>
#include <set>
#include <tuple>

#include "rabbitmq_graph/flow/route_report.hpp"
#include "rabbitmq_graph/views/view.hpp"

namespace rabbitmq_graph {

Diagram route_view(const Graph& graph, const Journey& journey) {
  Diagram diagram{.notes = journey.notes};
  if (journey.unroutable) diagram.notes.insert(diagram.notes.begin(), "The message reaches no queue.");
  if (!journey.senders.empty()) diagram.notes.push_back(senders_sentence(graph, journey));
  std::map<std::optional<std::size_t>, std::size_t> nodes{{journey.start_vertex, 0}};
  diagram.nodes.push_back(journey.start_vertex ? node_of(graph, *journey.start_vertex)
                                               : Node{node_id(journey.start), journey.start});

  std::map<std::size_t, Certainty> surest;
  std::set<std::tuple<std::size_t, std::size_t, const Connection*>> edges;
  for (const Hop& hop : journey.hops) {
    const auto [to, is_new] = nodes.try_emplace(hop.step.to.vertex, diagram.nodes.size());
    if (is_new) diagram.nodes.push_back(node_of(graph, hop.step.to.vertex));
    Certainty& certainty = surest.try_emplace(to->second, hop.overall).first->second;
    certainty = std::min(certainty, hop.overall);

    const Connection* connection = hop.step.connection;
    const std::size_t from = nodes.at(hop.from);
    if (!edges.emplace(from, to->second, connection).second) continue;
    diagram.edges.push_back(
        connection != nullptr
            ? Edge{from, to->second, connection->kind, connection->label}
            : Edge{from, to->second, ConnectionKind::binding, diagram.nodes[to->second].ref.name});
  }
  for (const auto& [node, certainty] : surest) {
    if (node == 0 || certainty == Certainty::certain) continue;
    diagram.nodes[node].captions.emplace_back(certainty == Certainty::one_of ? "one of"
                                                                             : "unknown if reached");
  }
  return diagram;
}

}  // namespace rabbitmq_graph
