#include "check/waiting_rooms.hpp"

#include "rabbitmq_graph/flow/dead_letters.hpp"
#include "rabbitmq_graph/flow/router.hpp"
#include "rabbitmq_graph/support/pattern.hpp"

namespace rabbitmq_graph {
namespace {

/// Marks the queues to which exchanges take messages that start at these positions.
std::vector<bool> queues_reached(const Graph& graph, Router& router, std::set<Position> seen) {
  std::vector<bool> reached(graph.vertices().size());
  std::vector<Position> pending(seen.begin(), seen.end());
  while (!pending.empty()) {
    const auto [vertex, key] = std::move(pending.back());
    pending.pop_back();
    reached[vertex] = true;
    if (graph.vertices()[vertex].ref.kind != Kind::exchange) continue;
    for (const Step& step : router.steps(vertex, key)) {
      // With `Key::any` standing for every key that is kept, each exchange is searched once.
      const Position next = router.position(step.to, key.is_pattern ? key : step.key);
      if (step.connection != nullptr && seen.insert(next).second) pending.push_back(next);
    }
  }
  return reached;
}

}  // namespace

std::vector<bool> waiting_rooms(const Graph& graph) {
  Router router(graph);
  std::set<Position> rejected;
  std::set<Position> expired;
  for (const Connection& connection : graph.connections()) {
    if (connection.kind != ConnectionKind::dead_letter && connection.kind != ConnectionKind::alternate)
      continue;
    (delays(graph, graph.vertices()[connection.from]) ? expired : rejected)
        .insert(router.position(connection.to, keys_of(connection)));
  }
  std::vector<bool> waiting = queues_reached(graph, router, std::move(rejected));
  const std::vector<bool> gets_expired = queues_reached(graph, router, std::move(expired));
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
