#include "views/alarms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "rabbitmq_graph/check/backlogs.hpp"
#include "rabbitmq_graph/views/view.hpp"

namespace rabbitmq_graph {

void raise_alarms(const Graph& graph, Diagram& diagram) {
  std::vector<Backlog> backlogs = find_backlogs(graph);
  if (backlogs.empty()) return;
  // The first backlog to reach a node gives the reason, so the worst go first.
  std::ranges::stable_sort(
      backlogs, {}, [](const Backlog& each) { return std::pair(each.severity(), -*each.stats->messages); });
  std::map<std::string_view, Node*> nodes;
  for (Node& node : diagram.nodes) nodes[node.id] = &node;
  const auto mark = [&](std::size_t vertex, const Backlog& backlog, const std::string& reason) {
    const auto found = nodes.find(node_id(graph, vertex));
    if (found == nodes.end()) return false;
    if (Node& node = *found->second; node.alarm == Alarm::none) {
      node.alarm = backlog.severity() == Severity::error ? Alarm::error : Alarm::warning;
      node.alarm_reason = node.captions.emplace_back(reason);
    }
    return true;
  };
  for (const Backlog& backlog : backlogs) {
    if (mark(backlog.queue, backlog, backlog.reason()) || diagram.view == View::flow) continue;
    const std::string reason = fmt::format("{} in {}: {}", *backlog.stats->messages,
                                           graph.vertices()[backlog.queue].ref.name, backlog.reason());
    for (const std::size_t index : graph.outgoing(backlog.queue)) {
      const Connection& way = graph.connections()[index];
      if (way.kind == ConnectionKind::consumes) mark(way.to, backlog, reason);
    }
  }
}

}  // namespace rabbitmq_graph
