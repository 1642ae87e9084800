#include "views/route_filter.hpp"

#include <algorithm>

namespace rabbitmq_graph {
namespace {

/// A route or another connection, with all that names it.
struct Leg {
  std::size_t from;
  std::size_t to;
  std::vector<Ref> refs;
};

std::vector<Leg> legs_of(const Diagram& diagram) {
  std::vector<Leg> legs;
  const auto add = [&](std::size_t from, std::size_t to) -> std::vector<Ref>& {
    return legs.emplace_back(Leg{from, to, {diagram.nodes[from].ref, diagram.nodes[to].ref}}).refs;
  };
  for (const auto& route : diagram.routes) {
    auto& refs = add(route.from, route.to);
    refs.push_back({Kind::queue, route.vhost, route.queue});
    if (!route.exchange.empty()) refs.push_back({Kind::exchange, route.vhost, route.exchange});
    if (!route.entity.empty()) refs.push_back({Kind::entity, "", route.entity});
  }
  for (const auto& edge : diagram.edges) add(edge.from, edge.to);
  return legs;
}

/// Marks the legs that chain on from the focus in one direction: each starts at `near` and leads to `far`.
void follow(const Diagram& diagram, const std::vector<Leg>& legs, const Filter& filter,
            std::size_t Leg::*near, std::size_t Leg::*far, std::vector<bool>& kept) {
  std::vector<std::vector<std::size_t>> leaving(diagram.nodes.size());
  std::vector<std::size_t> level;
  for (std::size_t i = 0; i < legs.size(); ++i) {
    leaving[legs[i].*near].push_back(i);
    const auto focused = [&](const Ref& ref) { return filter.focuses_on(ref); };
    const bool passes_through = std::any_of(legs[i].refs.begin() + 2, legs[i].refs.end(), focused);
    if (passes_through || focused(diagram.nodes[legs[i].*near].ref)) level.push_back(i);
  }
  for (std::size_t depth = 1;
       !level.empty() && depth <= std::max<std::size_t>(1, filter.depth.value_or(depth)); ++depth) {
    std::vector<std::size_t> next;
    for (const std::size_t leg : level) {
      kept[leg] = true;
      auto& onward = leaving[legs[leg].*far];
      // A placeholder stands for many unrelated things, so nothing flows through it.
      if (diagram.nodes[legs[leg].*far].status != Status::unnamed)
        next.insert(next.end(), onward.begin(), onward.end());
      onward.clear();
    }
    level = std::move(next);
  }
}

bool passes_by_name(const Leg& leg, const Filter& filter) {
  const auto any_name = [&](const std::vector<Pattern>& patterns) {
    return std::ranges::any_of(leg.refs, [&](const Ref& ref) { return any_matches(patterns, ref.name); });
  };
  const auto in_chosen_vhost = [&](const Ref& ref) {
    return ref.vhost.empty() || filter.vhosts.empty() || std::ranges::count(filter.vhosts, ref.vhost) > 0;
  };
  return std::ranges::all_of(leg.refs, in_chosen_vhost) &&
         (filter.include.empty() || any_name(filter.include)) && !any_name(filter.exclude);
}

/// No edge or route may touch a node that goes.
void keep_only(Diagram& diagram, const std::vector<bool>& keep_node) {
  std::vector<Node> nodes;
  std::vector<std::size_t> new_index(keep_node.size());
  for (std::size_t i = 0; i < keep_node.size(); ++i) {
    new_index[i] = nodes.size();
    if (keep_node[i]) nodes.push_back(std::move(diagram.nodes[i]));
  }
  diagram.nodes = std::move(nodes);
  const auto renumber = [&](auto& connection) {
    connection.from = new_index[connection.from];
    connection.to = new_index[connection.to];
  };
  for (Edge& edge : diagram.edges) renumber(edge);
  for (Route& route : diagram.routes) {
    renumber(route);
    if (route.via) route.via = new_index[*route.via];
  }
}

}  // namespace

void filter_routes(Diagram& diagram, const Filter& filter) {
  if (filter.keeps_all()) return;
  const std::vector<Leg> legs = legs_of(diagram);
  std::vector<bool> kept(legs.size(), filter.focus.empty());
  if (!filter.focus.empty()) {
    if (filter.looks(Direction::downstream)) follow(diagram, legs, filter, &Leg::from, &Leg::to, kept);
    if (filter.looks(Direction::upstream)) follow(diagram, legs, filter, &Leg::to, &Leg::from, kept);
  }
  std::vector<Route> routes;
  std::vector<Edge> edges;
  std::vector<bool> keep_node;
  // A service that talks to nobody is still the answer to a question about it.
  for (const Node& node : diagram.nodes)
    keep_node.push_back(diagram.view == View::services && filter.focuses_on(node.ref));
  for (std::size_t i = 0; i < legs.size(); ++i) {
    if (!kept[i] || !passes_by_name(legs[i], filter)) continue;
    keep_node[legs[i].from] = keep_node[legs[i].to] = true;
    if (i >= diagram.routes.size()) {
      edges.push_back(diagram.edges[i - diagram.routes.size()]);
    } else if (const auto via = routes.emplace_back(diagram.routes[i]).via) {
      keep_node[*via] = true;
    }
  }
  diagram.routes = std::move(routes);
  diagram.edges = std::move(edges);
  keep_only(diagram, keep_node);
}

}  // namespace rabbitmq_graph
