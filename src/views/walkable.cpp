#include "rabbitmq_graph/views/walkable.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <unordered_map>

#include "rabbitmq_graph/flow/dead_letters.hpp"
#include "rabbitmq_graph/views/view.hpp"

namespace rabbitmq_graph {
namespace {

WalkableNode walkable_vertex(const Graph& graph, std::size_t index) {
  const Vertex& vertex = graph.vertices()[index];
  const bool is_missing = vertex.presence == Presence::missing;
  return {.outside = is_outside(vertex),
          .ends_message = is_missing || sends_own_messages(vertex),
          .takes_keys = vertex.ref.kind == Kind::exchange && !is_missing,
          .holds = vertex.queue != nullptr ? keys_in_queue(graph, index) : std::set<Key>{}};
}

Walkable by_routing_keys(const Diagram& diagram, const Graph& graph) {
  std::unordered_map<std::string_view, std::size_t> node_by_id;
  for (std::size_t node = 0; node < diagram.nodes.size(); ++node) node_by_id[diagram.nodes[node].id] = node;
  Walkable result{std::vector<WalkableNode>(diagram.nodes.size())};
  std::vector<std::optional<std::size_t>> node_of_vertex(graph.vertices().size());
  for (std::size_t vertex = 0; vertex < node_of_vertex.size(); ++vertex) {
    const auto node = node_by_id.find(node_id(graph, vertex));
    if (node == node_by_id.end()) continue;
    node_of_vertex[vertex] = node->second;
    result.nodes[node->second] = walkable_vertex(graph, vertex);
  }
  for (Passage& passage : passages_of(graph)) {
    const auto from = node_of_vertex[passage.from];
    const auto to = node_of_vertex[passage.to];
    if (!from || !to) continue;
    const Connection* connection = passage.connection;
    Edge edge = connection != nullptr ? Edge{*from, *to, connection->kind, connection->label}
                                      : Edge{*from, *to, ConnectionKind::binding, "by name"};
    result.edges.push_back({std::move(edge), std::move(passage), connection == nullptr});
  }
  return result;
}

/// The sender stands in for a key, so that an entity does not join one sender's events to another's readers.
void add_routes(const Diagram& diagram, std::vector<WalkableEdge>& edges) {
  std::set<std::pair<std::size_t, std::size_t>> added;
  for (const Route& route : diagram.routes) {
    const Key sender{std::to_string(route.from)};
    if (added.emplace(route.first_edge, route.from).second)
      edges.push_back({diagram.edges[route.first_edge], {.gives = sender}});
    if (added.emplace(route.last_edge, route.from).second)
      edges.push_back({diagram.edges[route.last_edge], {.takes = sender}});
  }
}

/// A picture has room for a few keys on each line. The page gets them all.
void add_flows(const Diagram& diagram, std::vector<WalkableEdge>& edges) {
  std::set<std::pair<std::size_t, std::string>> added;
  for (const Route& route : diagram.routes) {
    Edge edge{route.from, route.to, ConnectionKind::sends, route.label};
    if (edge.label.empty() && !route.exchange.empty()) edge.label = "via " + route.exchange;
    if (route.is_answered) edge.label += edge.label.empty() ? "with reply" : " (with reply)";
    edge.change = route.change;
    edge.evidence = route.evidence;
    edge.certain = route.certain;
    if (added.emplace(route.first_edge, edge.label).second) edges.push_back({std::move(edge)});
  }
}

}  // namespace

Walkable walkable(const Diagram& diagram, const Graph* graph) {
  if (diagram.view == View::flow && graph != nullptr) return by_routing_keys(diagram, *graph);
  // A diff mixes two topologies, so no way through it is one that a message takes.
  const bool is_diff = diagram.view == View::flow && std::ranges::any_of(diagram.nodes, [](const Node& node) {
                         return node.context || node.change != Change::none;
                       });
  Walkable result;
  for (const Node& node : diagram.nodes) {
    const bool is_placeholder = diagram.view != View::flow && node.status == Status::unnamed;
    result.nodes.push_back({.outside = diagram.view == View::services ||
                                       (!lives_in_vhost(node.ref.kind) && node.ref.kind != Kind::entity),
                            .end = is_diff || is_placeholder});
  }
  if (diagram.view == View::apps) add_routes(diagram, result.edges);
  if (diagram.view == View::services) add_flows(diagram, result.edges);
  for (const Edge& edge : diagram.edges) {
    if (!is_made_of_routes(edge)) result.edges.push_back({edge});
  }
  return result;
}

}  // namespace rabbitmq_graph
