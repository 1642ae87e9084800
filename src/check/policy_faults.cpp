#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "check/checks.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/model/effective_settings.hpp"
#include "rabbitmq_graph/model/policies.hpp"
#include "rabbitmq_graph/model/settings.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

/// The policies that match, the highest priority first. A generated name is no longer there to be matched.
std::vector<const Policy*> policies_matching(const PolicyMatcher& matcher, const Vertex& vertex) {
  if (is_temporary(vertex) || belongs_to_broker(vertex)) return {};
  if (vertex.queue != nullptr) return matcher.matching(*vertex.queue);
  return vertex.exchange != nullptr ? matcher.matching(*vertex.exchange) : std::vector<const Policy*>();
}

std::optional<std::string> federation_key(const Policy& policy) {
  const auto key = policy.definition.lower_bound("federation-upstream");
  const bool found = key != policy.definition.end() && key->first.starts_with("federation-upstream");
  return found ? std::optional(key->first) : std::nullopt;
}

bool parks_for(const Inspection& inspection, std::size_t queue, const Policy& policy) {
  const Value* exchange = find_value(policy.definition, "dead-letter-exchange");
  const auto comes_from_it = [&](std::size_t index) {
    const Binding* binding = inspection.graph.connections()[index].binding;
    return binding != nullptr && exchange != nullptr && binding->source == exchange->text;
  };
  const Room room = inspection.rooms[queue];
  // What gets expired messages may as well be the working queue of a retry loop.
  return room == Room::expired ? std::ranges::any_of(inspection.graph.incoming(queue), comes_from_it)
                               : room != Room::none;
}

/// The keys of `loser` that would give the object a route which it now lacks.
std::vector<std::string> lost_routes(const Inspection& inspection, std::size_t index, const Policy& loser,
                                     const Policy& winner) {
  const Graph& graph = inspection.graph;
  const Vertex& vertex = graph.vertices()[index];
  const bool is_queue = vertex.queue != nullptr;
  const ConnectionKind route = is_queue ? ConnectionKind::dead_letter : ConnectionKind::alternate;
  const std::string key = is_queue ? "dead-letter-exchange" : "alternate-exchange";
  // The end of such a route is kept out of the policy on purpose, lest it feed itself.
  const bool is_end =
      is_queue ? parks_for(inspection, index, loser) : any_of_kind(graph, graph.incoming(index), route);
  const bool turned_off =
      winner.definition.contains(key) || (!is_queue && vertex.exchange->arguments.contains(key));
  std::vector<std::string> keys;
  if (loser.definition.contains(key) && !any_of_kind(graph, graph.outgoing(index), route) && !is_end &&
      !turned_off)
    keys.push_back(key);
  if (const auto federation = federation_key(loser); federation && !federation_key(winner))
    keys.push_back(*federation);
  return keys;
}

/// The keys that would have worked on the queue, and that nothing else gives it.
std::vector<std::string> keys_gone_without(const Topology& topology, const Queue& queue, const Policy& policy,
                                           const std::vector<std::string>& unsupported) {
  std::vector<std::string> keys;
  for (const auto& [key, value] : settings_for(Kind::queue, policy.definition)) {
    if (std::ranges::count(unsupported, key) == 0 && queue_setting(topology, queue, key) == nullptr)
      keys.push_back(key);
  }
  return keys;
}

void add_skipped_policies(const Inspection& inspection, bool by_operator, Findings& findings) {
  const Topology& topology = inspection.topology;
  const PolicyMatcher matcher(topology, by_operator ? topology.operator_policies : topology.policies);
  std::set<const Policy*> fit_some_queue;
  std::vector<std::pair<const Policy*, Finding>> harmless;
  for (std::size_t i = 0; i < inspection.graph.vertices().size(); ++i) {
    const Vertex& vertex = inspection.graph.vertices()[i];
    if (vertex.queue == nullptr || is_unknown(vertex.queue->unknown, "type")) continue;
    bool outranked = false;
    for (const Policy* policy : policies_matching(matcher, vertex)) {
      const auto unsupported = unsupported_keys(*policy, *vertex.queue, inspection.version);
      outranked = outranked || unsupported.empty();
      if (unsupported.empty()) fit_some_queue.insert(policy);
      if (outranked || is_refused(inspection, *policy, by_operator)) continue;
      const auto lost = keys_gone_without(topology, *vertex.queue, *policy, unsupported);
      const std::string reason =
          fmt::format("{} queues do not support {}",
                      vertex.queue->type.empty() ? "classic" : vertex.queue->type, join(unsupported, ", "));
      Finding finding =
          finding_at(inspection.graph, i,
                     fmt::format("does not get {}policy {}{}, since {}", by_operator ? "operator " : "",
                                 policy->name, lost.empty() ? "" : " with its " + join(lost, ", "), reason));
      finding.cause = cause_in(*policy, by_operator, "is skipped whole for", ", since " + reason);
      finding.place = policy->declared_at;
      if (lost.empty()) {
        harmless.emplace_back(policy, std::move(finding));
      } else {
        findings.push_back(std::move(finding));
      }
    }
  }
  // A wide policy for one type of queue is meant to pass over the others, unless there are only others.
  for (auto& [policy, finding] : harmless) {
    if (!fit_some_queue.contains(policy)) findings.push_back(std::move(finding));
  }
}

}  // namespace

Findings tied_policies(Inspection& inspection) {
  const Graph& graph = inspection.graph;
  const PolicyMatcher matcher(graph.topology(), graph.topology().policies);
  std::map<std::vector<const Policy*>, std::vector<std::size_t>> ties;
  for (std::size_t i = 0; i < graph.vertices().size(); ++i) {
    const Vertex& vertex = graph.vertices()[i];
    if ((vertex.queue == nullptr && vertex.exchange == nullptr) || belongs_to_broker(vertex)) continue;
    const auto policies =
        vertex.queue != nullptr ? matcher.candidates(*vertex.queue) : matcher.candidates(*vertex.exchange);
    const auto disagrees = [&](const Policy* policy) {
      return settings_for(vertex.ref.kind, policy->definition) !=
             settings_for(vertex.ref.kind, policies[0]->definition);
    };
    if (policies.size() > 1 && std::any_of(policies.begin() + 1, policies.end(), disagrees))
      ties[policies].push_back(i);
  }
  Findings findings;
  for (const auto& [policies, vertices] : ties) {
    const Policy& first = *policies.front();
    std::vector<std::string> rivals;
    for (std::size_t i = 1; i < policies.size(); ++i) rivals.push_back(policies[i]->name);
    std::vector<std::string> objects;
    for (const std::size_t vertex : vertices)
      objects.push_back(phrase(graph.vertices()[vertex].ref, first.vhost));
    const std::string message = fmt::format("disagrees with {}, also of priority {}, about {}",
                                            short_list(rivals), first.priority, short_list(objects));
    findings.emplace_back(finding_about(first, false, message)).vertices = vertices;
  }
  return findings;
}

Findings shadowed_policies(Inspection& inspection) {
  const Topology& topology = inspection.topology;
  const PolicyMatcher matcher(topology, topology.policies);
  Findings findings;
  for (std::size_t i = 0; i < inspection.graph.vertices().size(); ++i) {
    const Vertex& vertex = inspection.graph.vertices()[i];
    const auto policies = policies_matching(matcher, vertex);
    if (policies.size() < 2) continue;
    const Policy* winner = topology.find_policy(
        vertex.ref.vhost, vertex.queue != nullptr ? vertex.queue->policy : vertex.exchange->policy);
    for (const Policy* loser : policies) {
      if (winner == nullptr || loser->priority >= winner->priority) continue;
      if (vertex.queue != nullptr && !unsupported_keys(*loser, *vertex.queue, inspection.version).empty())
        continue;
      const std::string keys = join(lost_routes(inspection, i, *loser, *winner), " and ");
      if (keys.empty()) continue;
      Finding& finding = findings.emplace_back(
          finding_at(inspection.graph, i,
                     fmt::format("does not get the {} of policy {}, since policy {} has a higher priority",
                                 keys, loser->name, winner->name)));
      finding.cause =
          cause_in(*loser, false, fmt::format("loses its {} to policy {} on", keys, winner->name));
      finding.place = winner->declared_at;
      break;
    }
  }
  return findings;
}

Findings inapplicable_policies(Inspection& inspection) {
  Findings findings;
  for (const bool by_operator : {false, true}) add_skipped_policies(inspection, by_operator, findings);
  return findings;
}

}  // namespace rabbitmq_graph
