#include "rabbitmq_graph/views/report_filter.hpp"

namespace rabbitmq_graph {

Selection select_for_report(const Graph& graph, const Filter& filter) {
  Filter without_include = filter;
  without_include.include.clear();
  const std::vector<bool> shown = select_vertices(graph, {without_include});
  Selection selection{shown, shown};
  selection.hidden.flip();
  for (std::size_t i = 0; i < shown.size() && !filter.include.empty(); ++i) {
    selection.chosen[i] = shown[i] && any_matches(filter.include, graph.vertices()[i].ref.name);
  }
  return selection;
}

}  // namespace rabbitmq_graph
