#include "check/waiting_rooms.hpp"

#include "rabbitmq_graph/flow/dead_letters.hpp"
#include "rabbitmq_graph/flow/walk.hpp"
#include "rabbitmq_graph/support/pattern.hpp"

namespace rabbitmq_graph {
namespace {

/// Marks the queues to which exchanges take messages that start at these positions.
std::vector<bool> queues_reached(Flow& flow, Steps starts) {
  std::vector<bool> reached(flow.graph().vertices().size());
  walk(flow, Direction::downstream, std::move(starts), [&](const Step& here, Steps& next) {
    reached[here.to.vertex] = true;
    if (flow.graph().vertices()[here.to.vertex].ref.kind != Kind::exchange) next.clear();
    std::erase_if(next, [](const Step& step) { return step.connection == nullptr; });
    // With `Key::any` standing for every key that is kept, each exchange is searched once.
    for (Step& step : next)
      step.to = flow.essential({step.to.vertex, here.to.key.is_pattern ? here.to.key : step.to.key});
  });
  return reached;
}

}  // namespace

std::vector<bool> waiting_rooms(const Graph& graph) {
  Flow flow(graph);
  Steps rejected;
  Steps expired;
  for (const Connection& connection : graph.connections()) {
    if (connection.kind != ConnectionKind::dead_letter && connection.kind != ConnectionKind::alternate)
      continue;
    (delays(graph, graph.vertices()[connection.from]) ? expired : rejected)
        .push_back({&connection, flow.essential({connection.to, keys_arriving(connection)})});
  }
  std::vector<bool> waiting = queues_reached(flow, std::move(rejected));
  const std::vector<bool> gets_expired = queues_reached(flow, std::move(expired));
  // Applications also park and delay messages themselves, which only the queue's name shows.
  const Pattern parking_name(
      "(?i)(?<![a-z])(dlq|dead|dead.?letter(s|ed)?|parking(.?lot)?|parked|poison|quarantined?|errors?|failed|"
      "skipped)"
      "(?![a-z])");
  const Pattern retry_name("(?i)retry|delay|wait");
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    const Vertex& vertex = graph.vertices()[i];
    if (vertex.queue == nullptr || waiting[i]) continue;
    // A queue that gets expired messages and dead-letters again is the working end of a retry loop.
    waiting[i] = dead_letter_connection(graph, i) != nullptr
                     ? delays(graph, vertex) || retry_name.matches(vertex.ref.name)
                     : gets_expired[i] || parking_name.matches(vertex.ref.name);
  }
  return waiting;
}

}  // namespace rabbitmq_graph
