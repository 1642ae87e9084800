#include <fmt/format.h>

#include <algorithm>

#include "rabbitmq_graph/views/view.hpp"

namespace rabbitmq_graph {
namespace {

/// A policy can give every built-in exchange an alternate, which is no sign of use.
bool is_unused_builtin(const Graph& graph, std::size_t vertex) {
  const Vertex& object = graph.vertices()[vertex];
  return object.exchange != nullptr && belongs_to_broker(object) && object.component == nullptr &&
         graph.incoming(vertex).empty() &&
         all_of_kind(graph, graph.outgoing(vertex), ConnectionKind::alternate);
}

Diagram draw(const Graph& graph, const std::vector<bool>& used, const std::vector<bool>& selected) {
  Diagram diagram{.view = View::flow, .notes = unseen_notes(graph.topology())};
  diagram.nodes.reserve(used.size());
  diagram.edges.reserve(graph.connections().size());
  std::vector<std::size_t> node_of_vertex(used.size());
  for (std::size_t i = 0; i < used.size(); ++i) {
    node_of_vertex[i] = diagram.nodes.size();
    if (used[i] && selected[i]) diagram.nodes.push_back(node_of(graph, i));
  }
  std::map<std::size_t, std::size_t> hidden;
  for (const auto& connection : graph.connections()) {
    if (!used[connection.from] || !used[connection.to]) continue;
    const std::size_t from = node_of_vertex[connection.from];
    const std::size_t to = node_of_vertex[connection.to];
    if (selected[connection.from] && selected[connection.to]) {
      diagram.edges.push_back({from, to, connection.kind, connection.label});
    } else if (selected[connection.from] || selected[connection.to]) {
      ++hidden[selected[connection.from] ? from : to];
    }
  }
  // Without this, a queue whose consumer is filtered out would look unread.
  for (const auto& [node, count] : hidden)
    diagram.nodes[node].captions.push_back(fmt::format("+{} not shown", count));
  return diagram;
}

}  // namespace

Diagram flow_view(const Graph& graph, const std::vector<Filter>& filters) {
  std::vector<bool> used(graph.vertices().size());
  for (std::size_t i = 0; i < used.size(); ++i) {
    const auto focuses_on_it = [&](const Filter& filter) {
      return filter.focuses_on(graph.vertices()[i].ref);
    };
    used[i] = !is_unused_builtin(graph, i) || std::ranges::any_of(filters, focuses_on_it);
  }
  return draw(graph, used, select_vertices(graph, filters));
}

}  // namespace rabbitmq_graph
