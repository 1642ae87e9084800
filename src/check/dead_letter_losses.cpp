#include <fmt/format.h>

#include <map>

#include "check/faults.hpp"
#include "rabbitmq_graph/flow/binding_knowledge.hpp"
#include "rabbitmq_graph/flow/dead_letters.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/flow/reach.hpp"

namespace rabbitmq_graph {
namespace {

Findings find_losses(const Graph& graph, bool total) {
  const BindingKnowledge bindings(graph.topology());
  ArrivalTest arrivals(graph);
  Findings findings;
  for (const Connection& route : graph.connections()) {
    if (route.kind != ConnectionKind::dead_letter) continue;
    const Ref& queue = graph.vertices()[route.from].ref;
    const Vertex& target = graph.vertices()[route.to];
    const bool exchange_is_missing =
        target.ref.kind == Kind::exchange && target.presence == Presence::missing;
    if (exchange_is_missing || !bindings.is_complete(queue.vhost)) continue;

    const std::set<Key> keys = dead_letter_keys(graph, route);
    std::vector<std::string> lost;
    for (const Key& key : keys) {
      if (!arrivals.may_arrive({route.to, key})) lost.push_back(in_quotes(key.text));
    }
    if (lost.empty()) continue;
    // Any queue can also be sent messages by its name.
    const bool all_lost =
        lost.size() == keys.size() && (route.routing_key || !arrivals.may_arrive({route.to, {queue.name}}));
    if (all_lost != total) continue;
    const std::string problem = target.presence == Presence::missing ? "which does not exist"
                                : graph.outgoing(route.to).empty() && !target.ref.name.empty()
                                    ? "which has no bindings"
                                    : "from which no queue gets " + short_list(lost);
    findings.push_back(finding_at(
        graph, route.from, fmt::format("dead-letters to {}, {}", phrase(target.ref, queue.vhost), problem)));
  }
  return findings;
}

}  // namespace

Findings lost_dead_letters(const Graph& graph) { return find_losses(graph, true); }

Findings partly_lost_dead_letters(const Graph& graph) { return find_losses(graph, false); }

}  // namespace rabbitmq_graph
