#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <unordered_map>

#include "rabbitmq_graph/model/routing_key.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/views/view.hpp"
#include "views/app_routes.hpp"
#include "views/route_filter.hpp"

namespace rabbitmq_graph {
namespace {

class AppsBuilder {
 public:
  AppsBuilder(const Graph& graph, const AppsOptions& options)
      : graph_(graph), options_(options), node_of_vertex_(graph.vertices().size()) {
    diagram_.view = View::apps;
    diagram_.notes = unseen_notes(graph.topology());
  }

  Diagram build() && {
    diagram_.nodes.reserve(graph_.vertices().size());
    nodes_.reserve(graph_.vertices().size());
    diagram_.routes.reserve(graph_.topology().bindings.size() + graph_.topology().queues.size());
    for_each_queue(graph_, [this](const QueueRoutes& routes) { add_routes(routes); });
    add_other_connections();
    return std::move(diagram_);
  }

 private:
  std::size_t node_for(const RouteEnd& party) {
    if (!party.vertex) return node_by_id(party);
    std::optional<std::size_t>& known = node_of_vertex_[*party.vertex];
    if (!known) known = node_by_id(party);
    return *known;
  }

  std::size_t node_by_id(const RouteEnd& party) {
    const auto [entry, is_new] = nodes_.try_emplace(node_id(party.ref), diagram_.nodes.size());
    if (!is_new) return entry->second;
    const auto vertex = party.vertex ? party.vertex : graph_.find(party.ref);
    diagram_.nodes.push_back(vertex ? node_of(graph_, *vertex)
                                    : Node{.id = entry->first, .ref = party.ref, .status = party.status});
    return entry->second;
  }

  std::string label_of(const Route& route) const {
    std::vector<std::string> words;
    for (const LabelDetail detail : options_.label_detail) {
      if (detail == LabelDetail::queue_name) words.push_back(route.queue);
      if (detail == LabelDetail::entity && !route.entity.empty()) words.push_back(route.entity);
      if (detail != LabelDetail::actions) continue;
      words.insert(words.end(), route.actions.begin(), route.actions.end());
      // After a leading `#` no word has a known position, so the whole key is shown.
      if (route.routing_key.starts_with("#.")) words.push_back(route.routing_key);
    }
    return join(words, ".");
  }

  void add_routes(const QueueRoutes& routes) {
    const Ref& queue = graph_.vertices()[routes.queue].ref;
    const auto stats = graph_.topology().stats.find(queue);
    const bool has_depth = stats != graph_.topology().stats.end() && stats->second.messages;
    std::set<std::tuple<std::size_t, std::size_t, std::string_view>> added;
    for (const auto& sender : routes.senders) {
      KeyParts parts = split_routing_key(sender.keys);
      Route route{.from = node_for(sender.party),
                  .entity = std::move(parts.entity),
                  .actions = std::move(parts.actions),
                  .queue = queue.name,
                  .exchange = sender.exchange,
                  .routing_key = sender.keys,
                  .vhost = queue.vhost};
      if (!route.entity.empty() && !options_.applications_only)
        route.via = node_for({{Kind::entity, "", route.entity}});
      route.label = label_of(route);
      if (has_depth) {
        route.label += fmt::format("{}({} queued)", route.label.empty() ? "" : " ", *stats->second.messages);
      }
      for (const auto& reader : routes.readers) {
        route.to = node_for(reader);
        route.dangling = sender.party.status == Status::absent || reader.status == Status::absent;
        if (added.emplace(route.from, route.to, sender.keys).second) diagram_.routes.push_back(route);
      }
    }
  }

  /// What the notes and pipelines tell of the world around the broker, and publishers that no route starts
  /// at.
  void add_other_connections() {
    std::vector<bool> sending(diagram_.nodes.size());
    for (const auto& route : diagram_.routes) sending[route.from] = true;
    const auto node_at = [&](std::size_t vertex) {
      return node_for({graph_.vertices()[vertex].ref, Status::normal, vertex});
    };
    for (const auto& connection : graph_.connections()) {
      const Vertex& from = graph_.vertices()[connection.from];
      const bool into_broker = !is_outside(graph_.vertices()[connection.to]);
      // Routes start and end at queues, so they miss what leaves the broker straight from an exchange.
      const bool leaves_exchange = from.ref.kind == Kind::exchange && !into_broker;
      if ((!is_outside(from) && !leaves_exchange) || from.named_by == Naming::none) continue;
      const std::size_t sender = node_at(connection.from);
      if (into_broker && sender < sending.size() && sending[sender]) continue;
      diagram_.edges.push_back({sender, node_at(connection.to), connection.kind, connection.label});
    }
    for (const auto& component : graph_.topology().components) {
      if (!lives_in_vhost(component.ref.kind)) node_for({component.ref});
    }
  }

  const Graph& graph_;
  const AppsOptions& options_;
  Diagram diagram_;
  std::unordered_map<std::string, std::size_t> nodes_;
  std::vector<std::optional<std::size_t>> node_of_vertex_;
};

void add_route_edges(Diagram& diagram) {
  diagram.edges.reserve(diagram.edges.size() + 2 * diagram.routes.size());
  using EdgeKey = std::tuple<std::size_t, std::size_t, std::string_view, bool>;
  // Many small maps, each with the end that is no entity, are quicker than one large one.
  std::vector<std::map<EdgeKey, std::size_t>> edge_of(diagram.nodes.size());
  for (Route& route : diagram.routes) {
    const auto edge = [&](std::size_t from, std::size_t to) {
      const auto [entry, is_new] = edge_of[to == route.via ? from : to].try_emplace(
          {from, to, route.label, route.dangling}, diagram.edges.size());
      if (is_new) diagram.edges.push_back({from, to, ConnectionKind::route, route.label, route.dangling});
      return entry->second;
    };
    route.first_edge = edge(route.from, route.via.value_or(route.to));
    route.last_edge = route.via ? edge(*route.via, route.to) : route.first_edge;
  }
}

void add_passed_objects(Diagram& diagram, const Graph& graph) {
  if (graph.topology().components.empty()) return;
  std::set<Ref> passed;
  for (const auto& route : diagram.routes) {
    passed.insert({{Kind::exchange, route.vhost, route.exchange}, {Kind::queue, route.vhost, route.queue}});
  }
  for (const auto& node : diagram.nodes) passed.erase(node.ref);
  for (const auto& component : graph.topology().components) {
    if (passed.contains(component.ref)) diagram.passed.push_back(node_of(graph, *graph.find(component.ref)));
  }
}

}  // namespace

Diagram apps_view(const Graph& graph, const AppsOptions& options, const std::vector<Filter>& filters) {
  Diagram diagram = AppsBuilder(graph, options).build();
  for (const auto& filter : filters) filter_routes(diagram, filter);
  add_route_edges(diagram);
  add_passed_objects(diagram, graph);
  return diagram;
}

}  // namespace rabbitmq_graph
