#include "flow/courier.hpp"

#include <algorithm>

#include "rabbitmq_graph/flow/walk.hpp"

namespace rabbitmq_graph {

std::vector<Arrival> Courier::deliver(const Step& first) {
  const auto& vertices = flow_.graph().vertices();
  std::vector<Arrival> arrivals;
  // Returns whether the step has left the exchanges. From there on, many messages share one answer.
  const auto arrive = [&](std::size_t from, const Step& step) {
    const Vertex& end = vertices[step.to.vertex];
    if (end.ref.kind == Kind::exchange) return false;
    if (is_outside(end)) {
      arrivals.push_back({from, step.to.vertex, step.to.key, step.connection, step.certainty});
    } else if (end.presence != Presence::missing) {
      for (const Arrival& behind : readers_behind(step.to))
        arrivals.push_back({behind.source, behind.reader, step.to.key, step.connection,
                            std::max(step.certainty, behind.certainty)});
    }
    return true;
  };
  if (arrive(first.connection != nullptr ? first.connection->from : first.to.vertex, first)) return arrivals;
  walk(flow_, Direction::downstream, {first}, [&](const Step& here, Steps& next) {
    mark_used(next);
    std::erase_if(next, [&](const Step& step) { return arrive(here.to.vertex, step); });
  });
  return arrivals;
}

const std::vector<Arrival>& Courier::readers_behind(Position queue) {
  const Graph& graph = flow_.graph();
  const auto leads_on = [&](std::size_t index) {
    const Connection& way = graph.connections()[index];
    return way.kind != ConnectionKind::dead_letter && !is_outside(graph.vertices()[way.to]);
  };
  // Nearly every queue ends the way, whatever the key.
  if (std::ranges::none_of(graph.outgoing(queue.vertex), leads_on)) queue.key = Key::any();
  const auto [entry, is_new] = readers_.try_emplace(queue);
  std::vector<Arrival>& readers = entry->second;
  if (!is_new) return readers;

  walk(flow_, Direction::downstream, {{nullptr, queue}}, [&](const Step& here, Steps& next) {
    mark_used(next);
    const std::size_t at = here.to.vertex;
    if (next.empty() && is_destination(graph.vertices()[at]))
      readers.push_back({.source = at, .reader = at, .certainty = here.certainty});
    std::erase_if(next, [&](const Step& step) {
      if (!is_outside(graph.vertices()[step.to.vertex])) return false;
      // What the notes say goes from a queue to a system is no more in doubt than a consumer.
      const Certainty certainty = is_of_kind(step, ConnectionKind::flow) ? here.certainty : step.certainty;
      readers.push_back({.source = at, .reader = step.to.vertex, .certainty = certainty});
      return true;
    });
  });
  return readers;
}

void Courier::mark_used(const Steps& steps) {
  for (const Step& step : steps) {
    if (step.connection != nullptr) used_[number_of(*step.connection)] = true;
  }
}

}  // namespace rabbitmq_graph
