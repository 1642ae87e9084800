#include "check/checks.hpp"
#include "check/loop_search.hpp"
#include "rabbitmq_graph/flow/dead_letters.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"

namespace rabbitmq_graph {
namespace {

Finding finding_of_loop(const Graph& graph, const Loop& loop, std::string message) {
  Finding finding = finding_at(graph, loop.start, std::move(message));
  for (const Step& step : loop.steps) {
    if (graph.vertices()[step.to.vertex].queue != nullptr) finding.vertices.push_back(step.to.vertex);
  }
  finding.path = path_lines(graph, loop.start, loop.steps);
  return finding;
}

}  // namespace

Findings dead_letter_loops(Inspection& inspection) {
  const Graph& graph = inspection.graph;
  const auto passes_at_once = [&](std::size_t vertex) { return !delays(graph, graph.vertices()[vertex]); };
  Findings findings;
  for (const Loop& loop : find_loops(inspection.flow, ConnectionKind::dead_letter, passes_at_once))
    findings.push_back(finding_of_loop(graph, loop, "gets its own dead letters back without a delay"));
  return findings;
}

Findings expiry_cycles(Inspection& inspection) {
  const Graph& graph = inspection.graph;
  const auto passes_by_itself = [&](std::size_t vertex) {
    return graph.vertices()[vertex].queue == nullptr || inspection.rooms[vertex] == Room::delay;
  };
  Findings findings;
  for (const Loop& loop : find_loops(inspection.flow, ConnectionKind::dead_letter, passes_by_itself)) {
    if (loop.has_exit || !inspection.bindings.is_complete(graph.vertices()[loop.start].ref.vhost)) continue;
    findings.push_back(finding_of_loop(
        graph, loop,
        "loses what expires in it: the broker drops a message that comes back without having been rejected"));
  }
  return findings;
}

Findings shovel_loops(Inspection& inspection) {
  Findings findings;
  for (const Loop& loop :
       find_loops(inspection.flow, ConnectionKind::shovel, [](std::size_t) { return true; })) {
    const Link& shovel = *loop.steps.front().connection->link;
    findings.push_back(finding_of_loop(inspection.graph, loop,
                                       "gets back what shovel " + shovel.name + " takes from it, for ever"));
    findings.back().place = shovel.declared_at;
  }
  return findings;
}

}  // namespace rabbitmq_graph
