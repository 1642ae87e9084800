#include "check/waiting_rooms.hpp"

#include "rabbitmq_graph/flow/dead_letters.hpp"
#include "rabbitmq_graph/flow/walk.hpp"
#include "rabbitmq_graph/support/pattern.hpp"

namespace rabbitmq_graph {

bool has_parking_name(std::string_view name) {
  static const Pattern words(
      "(?i)(?<![a-z])(dlq|dead|dead.?letter(s|ed)?|parking(.?lot)?|parked|poison|quarantined?|errors?|failed|"
      "skipped)(?![a-z])");
  return words.matches(name);
}

bool has_retry_name(std::string_view name) {
  static const Pattern words("(?i)retry|delay|wait");
  return words.matches(name);
}

std::vector<std::size_t> destinations_of(Flow& flow, const std::vector<const Connection*>& connections) {
  Steps starts;
  for (const Connection* each : connections)
    starts.push_back({each, flow.essential({each->to, keys_arriving(*each)})});
  std::vector<std::size_t> reached;
  walk(flow, Direction::downstream, std::move(starts), [&](const Step& here, Steps& next) {
    if (flow.graph().vertices()[here.to.vertex].ref.kind != Kind::exchange) {
      reached.push_back(here.to.vertex);
      next.clear();
    }
    std::erase_if(next, [](const Step& step) { return step.connection == nullptr; });
    // With `Key::any` standing for every key that is kept, each exchange is searched once.
    for (Step& step : next)
      step.to = flow.essential({step.to.vertex, here.to.key.is_pattern ? here.to.key : step.to.key});
  });
  return reached;
}

std::vector<Room> waiting_rooms(Flow& flow) {
  const Graph& graph = flow.graph();
  std::vector<const Connection*> rejected;
  std::vector<const Connection*> expired;
  for (const Connection& connection : graph.connections()) {
    if (connection.kind == ConnectionKind::dead_letter || connection.kind == ConnectionKind::alternate)
      (delays(graph, graph.vertices()[connection.from]) ? expired : rejected).push_back(&connection);
  }
  std::vector<Room> rooms(graph.vertices().size());
  // A queue that gets expired messages and dead-letters again is the working end of a retry loop.
  for (const std::size_t queue : destinations_of(flow, expired)) {
    if (dead_letter_connection(graph, queue) == nullptr) rooms[queue] = Room::expired;
  }
  for (const std::size_t queue : destinations_of(flow, rejected)) rooms[queue] = Room::parking;
  for (std::size_t i = 0; i < rooms.size(); ++i) {
    const Vertex& vertex = graph.vertices()[i];
    if (vertex.queue == nullptr) continue;
    const bool dead_letters = dead_letter_connection(graph, i) != nullptr;
    if (dead_letters && delays(graph, vertex)) rooms[i] = Room::delay;
    if (rooms[i] == Room::none && (dead_letters ? has_retry_name : has_parking_name)(vertex.ref.name))
      rooms[i] = Room::named;
  }
  return rooms;
}

}  // namespace rabbitmq_graph
