#include "rabbitmq_graph/views/view.hpp"

#include <algorithm>

#include "rabbitmq_graph/flow/convention.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "views/alarms.hpp"

namespace rabbitmq_graph {

std::span<const ViewKind> all_views() {
  using Filters = const std::vector<Filter>&;
  static constexpr ViewKind views[] = {
      {View::flow, "exchanges, queues and applications",
       [](const Graph& graph, const AppsOptions&, Filters filters) { return flow_view(graph, filters); }},
      {View::services, "which service sends what to which",
       [](const Graph& graph, const AppsOptions&, Filters filters) { return services_view(graph, filters); }},
      {View::apps, "the gem's reading of keys as from_app.entity.actions", apps_view},
  };
  return views;
}

Diagram draw_view(View view, const Graph& graph, const AppsOptions& options,
                  const std::vector<Filter>& filters) {
  const auto views = all_views();
  Diagram diagram = std::ranges::find(views, view, &ViewKind::view)->draw(graph, options, filters);
  for (Node& node : diagram.nodes)
    node.focused =
        std::ranges::any_of(filters, [&](const Filter& filter) { return filter.focuses_on(node.ref); });
  raise_alarms(graph, diagram);
  return diagram;
}

void require_focus(const std::vector<Filter>& filters, const Graph& graph, const Diagram& drawn) {
  for (const Filter& filter : filters) {
    for (const std::string& focus : filter.focus) {
      const auto is_it = [&](const auto& each) { return names_node(focus, each.ref); };
      if (std::ranges::any_of(graph.vertices(), is_it) || std::ranges::any_of(drawn.nodes, is_it)) continue;
      // Another filter may hide it.
      const Diagram whole = draw_view(drawn.view, graph, {}, {});
      if (std::ranges::any_of(whole.nodes, is_it)) continue;
      std::vector<std::string> known;
      for (const Vertex& vertex : graph.vertices()) known.push_back(vertex.ref.name);
      for (const Node& node : whole.nodes) known.push_back(node.ref.name);
      fail_unknown_focus(focus, known);
    }
  }
}

View choose_view(const Topology& topology) {
  return follows_key_convention(topology) ? View::apps : View::flow;
}

}  // namespace rabbitmq_graph
