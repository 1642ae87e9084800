#include <fmt/format.h>

#include <algorithm>

#include "check/broker_rules.hpp"
#include "check/checks.hpp"
#include "rabbitmq_graph/flow/dead_letters.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/model/settings.hpp"

namespace rabbitmq_graph {
namespace {

/// From RabbitMQ 4.0.
constexpr std::int64_t default_delivery_limit = 20;

Finding loss_along(const Graph& graph, const Connection& route, const std::vector<std::string>& lost_keys) {
  const Vertex& target = graph.vertices()[route.to];
  const bool is_missing = target.presence == Presence::missing;
  const bool is_unbound = graph.outgoing(route.to).empty() && !target.ref.name.empty();
  const std::string keys = short_list(lost_keys);
  const std::string problem = is_missing   ? "does not exist"
                              : is_unbound ? "has no bindings"
                                           : "leads to no queue for " + keys;
  Finding finding = finding_at(
      graph, route.from,
      fmt::format("dead-letters to {}, {}", phrase(target.ref, target.ref.vhost),
                  is_missing || is_unbound ? "which " + problem : "from which no queue gets " + keys));
  finding.cause = cause_at(graph, route.to, problem + ", which loses the dead letters of");
  return finding;
}

Findings find_losses(Inspection& inspection, bool total) {
  const Graph& graph = inspection.graph;
  Findings findings;
  for (const Connection& route : graph.connections()) {
    if (route.kind != ConnectionKind::dead_letter) continue;
    const Ref& queue = graph.vertices()[route.from].ref;
    const Vertex& target = graph.vertices()[route.to];
    const bool is_missing = target.presence == Presence::missing;
    if (is_missing ? target.ref.kind == Kind::exchange : !inspection.bindings.is_complete(queue.vhost))
      continue;

    const std::set<Key> keys = dead_letter_keys(graph, route);
    std::vector<std::string> lost;
    for (const Key& key : keys) {
      if (!inspection.arrivals.may_arrive({route.to, key})) lost.push_back(in_quotes(key.text));
    }
    if (lost.empty()) continue;
    // Any queue can also be sent messages by its name.
    const bool all_lost = lost.size() == keys.size() &&
                          (route.routing_key || !inspection.arrivals.may_arrive({route.to, {queue.name}}));
    if (all_lost == total) findings.push_back(loss_along(graph, route, lost));
  }
  return findings;
}

std::optional<std::int64_t> delivery_limit(const Inspection& inspection, const Queue& queue) {
  const auto limit = whole_number(queue_setting(inspection.topology, queue, "delivery-limit"));
  if (inspection.version < BrokerVersion{4, 0}) return limit;
  if (limit) return *limit < 0 ? std::nullopt : limit;
  // An old snapshot does not tell its broker's version, and only a file's is assumed.
  const bool has_default = (inspection.topology.broker_version || queue.declared_at) &&
                           !is_unknown(queue.unknown, "x-delivery-limit");
  return has_default ? std::optional(default_delivery_limit) : std::nullopt;
}

}  // namespace

Findings lost_dead_letters(Inspection& inspection) {
  Findings findings = find_losses(inspection, true);
  std::ranges::move(expiry_cycles(inspection), std::back_inserter(findings));
  return findings;
}

Findings partly_lost_dead_letters(Inspection& inspection) { return find_losses(inspection, false); }

Findings early_expiries(Inspection& inspection) {
  const Graph& graph = inspection.graph;
  Findings findings;
  for (const Connection& route : graph.connections()) {
    if (route.kind != ConnectionKind::dead_letter) continue;
    const Queue& queue = *graph.vertices()[route.from].queue;
    const QueueSetting expiry = setting_in_effect(inspection.topology, queue, "expires");
    const auto life = whole_number(expiry.value);
    const auto ttl = whole_number(queue_setting(inspection.topology, queue, "message-ttl"));
    // A consumer keeps the queue alive. Publishing does not.
    if (!life || !ttl || *life > *ttl || is_read(graph, route.from)) continue;
    findings.push_back(finding_at(graph, route.from,
                                  fmt::format("is deleted with its messages after {} ms without a consumer, "
                                              "but dead-letters them only after {} ms",
                                              *life, *ttl)));
    if (expiry.policy != nullptr)
      findings.back().cause =
          cause_in(*expiry.policy, expiry.by_operator,
                   fmt::format("deletes idle queues after {} ms, before the message-ttl of", *life));
  }
  return findings;
}

Findings drops_after_redelivery(Inspection& inspection) {
  const Graph& graph = inspection.graph;
  Findings findings;
  for (std::size_t i = 0; i < graph.vertices().size(); ++i) {
    const Queue* queue = graph.vertices()[i].queue;
    if (queue == nullptr || queue->type != "quorum" || queue->down ||
        dead_letter_connection(graph, i) != nullptr || is_unknown(queue->unknown, "x-dead-letter-exchange") ||
        !inspection.topology.knows(Aspect::settings, queue->vhost)) {
      continue;
    }
    const auto limit = delivery_limit(inspection, *queue);
    if (!limit) continue;
    findings.push_back(
        finding_at(graph, i,
                   fmt::format("has no dead-letter exchange, and so drops a message after {} redeliveries",
                               std::max<std::int64_t>(*limit, 0))));
    findings.back().cause = cause_across(
        queue->vhost, " with a delivery limit and no dead-letter exchange, which so drop messages");
  }
  return findings;
}

}  // namespace rabbitmq_graph
