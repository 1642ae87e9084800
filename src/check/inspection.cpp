#include "check/inspection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rabbitmq_graph/support/pattern.hpp"

namespace rabbitmq_graph {

Inspection::Inspection(const Graph& judged, const CheckOptions& chosen)
    : graph(judged),
      topology(judged.topology()),
      options(chosen),
      version(std::max(topology.broker_version.value_or(assumed_broker_version), oldest_known_version)),
      bindings(topology),
      flow(judged),
      rooms(waiting_rooms(flow)),
      backlogs(chosen.backlogs ? find_backlogs(judged) : std::vector<Backlog>()),
      arrivals(flow) {}

Finding finding_at(const Graph& graph, std::size_t vertex, std::string message) {
  const Vertex& object = graph.vertices()[vertex];
  Finding finding{std::string(name_of(object.ref.kind)), object.ref.vhost, object.ref.name,
                  std::move(message)};
  finding.vertices = {vertex};
  if (object.queue != nullptr) finding.place = object.queue->declared_at;
  if (object.exchange != nullptr) finding.place = object.exchange->declared_at;
  return finding;
}

Finding finding_about(const Policy& policy, bool by_operator, std::string message) {
  return {.kind = by_operator ? "operator policy" : "policy",
          .vhost = policy.vhost,
          .name = policy.name,
          .message = std::move(message),
          .place = policy.declared_at};
}

Cause cause_at(const Graph& graph, std::size_t vertex, std::string lead, std::string tail) {
  const Ref& ref = graph.vertices()[vertex].ref;
  const bool is_default = ref.kind == Kind::exchange && ref.name.empty();
  return {std::string(name_of(ref.kind)), ref.vhost, is_default ? "amq.default" : ref.name, std::move(lead),
          std::move(tail)};
}

Cause cause_in(const Policy& policy, bool by_operator, std::string lead, std::string tail) {
  return {by_operator ? "operator policy" : "policy", policy.vhost, policy.name, std::move(lead),
          std::move(tail)};
}

Cause cause_across(const std::string& vhost, std::string tail) {
  return {"vhost", vhost, vhost, "has", std::move(tail)};
}

bool is_read(const Graph& graph, std::size_t queue) {
  return std::ranges::any_of(graph.outgoing(queue), [&](std::size_t index) {
    const Connection& connection = graph.connections()[index];
    const bool only_noted =
        connection.consumer == nullptr && graph.vertices()[connection.to].ref.kind == Kind::application;
    return connection.kind != ConnectionKind::dead_letter && !only_noted;
  });
}

bool belongs_to_framework(const Vertex& vertex) {
  static const Pattern names(
      R"(^(celeryev|celeryresults|C\.dq2?|celery_delayed_(delivery|\d+)|.+\.pidbox)"  // Celery, kombu
      R"(|nsb\.(v2\.)?delay-.+|MassTransit[:.].+|Rebus(Direct|Topics)|easy_net_q_rpc)"
      R"(|springCloudBus|nameko-rpc|rpc\.dlx)$)");
  return vertex.ref.kind == Kind::exchange && names.matches(vertex.ref.name);
}

const Stats* stats_at(const Graph& graph, std::size_t vertex) {
  const auto found = graph.topology().stats.find(graph.vertices()[vertex].ref);
  return found == graph.topology().stats.end() ? nullptr : &found->second;
}

std::string duration_text(double seconds) {
  constexpr double minute = 60;
  constexpr double hour = 60 * minute;
  constexpr double day = 24 * hour;
  const auto whole = [&](double unit) { return static_cast<std::int64_t>(seconds / unit); };
  if (seconds >= 2 * day) return fmt::format("{} days", whole(day));
  if (seconds >= 2 * hour) return fmt::format("{} h", whole(hour));
  return seconds >= 2 * minute ? fmt::format("{} min", whole(minute)) : fmt::format("{} s", whole(1));
}

}  // namespace rabbitmq_graph
