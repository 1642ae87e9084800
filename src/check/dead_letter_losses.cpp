#include <fmt/format.h>

#include <map>

#include "check/faults.hpp"
#include "rabbitmq_graph/flow/binding_knowledge.hpp"
#include "rabbitmq_graph/flow/dead_letters.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/flow/router.hpp"

namespace rabbitmq_graph {
namespace {

/// Tells whether a message may get from an exchange to a queue.
class Deliveries {
 public:
  explicit Deliveries(const Graph& graph) : graph_(&graph), router_(graph) {}

  bool may_arrive(std::size_t start, const Key& key) {
    // A pattern's own text is one of its keys, and a single key is looked up without trying every binding.
    return (key.is_pattern && remembered(router_.position(start, {key.text}))) ||
           remembered(router_.position(start, key));
  }

 private:
  bool remembered(const Position& start) {
    const auto known = answers_.find(start);
    return known != answers_.end() ? known->second : answers_.emplace(start, search(start)).first->second;
  }

  bool search(const Position& start) {
    std::set<Position> seen{start};
    std::vector<Position> pending{start};
    while (!pending.empty()) {
      const auto [vertex, key] = std::move(pending.back());
      pending.pop_back();
      const Vertex& here = graph_->vertices()[vertex];
      const auto known = answers_.find({vertex, key});
      if (known != answers_.end() && !known->second) continue;
      if (known != answers_.end() || is_destination(here) || here.presence == Presence::unknown) return true;
      if (here.presence == Presence::present && router_.is_bound_for(vertex, key)) return true;
      for (const Step& step : router_.steps(vertex, key)) {
        if (is_destination(graph_->vertices()[step.to])) return true;
        if (const auto [next, is_new] = seen.insert(router_.position(step.to, step.key)); is_new)
          pending.push_back(*next);
      }
    }
    return false;
  }

  const Graph* graph_;
  Router router_;
  std::map<Position, bool> answers_;
};

Findings find_losses(const Graph& graph, bool total) {
  const BindingKnowledge bindings(graph.topology());
  Deliveries deliveries(graph);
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
      if (!deliveries.may_arrive(route.to, key)) lost.push_back(in_quotes(key.text));
    }
    if (lost.empty()) continue;
    // Any queue can also be sent messages by its name.
    const bool all_lost =
        lost.size() == keys.size() && (route.routing_key || !deliveries.may_arrive(route.to, {queue.name}));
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
