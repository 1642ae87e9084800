#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "check/checks.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/flow/walk.hpp"
#include "rabbitmq_graph/model/policies.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr const char* no_traffic_figures = "traffic, which needs a live broker's statistics or a tap store";
constexpr std::size_t most_patterns_at_exchange = 32;

/// The vertices and connections that messages from some starts may have passed.
struct Traffic {
  std::vector<bool> vertices;
  std::set<const Connection*> connections;
};

/// Neither a tap nor the statistics see dead letters or what links bring, and an alternate exchange is there
/// for the rare case. So all that lies behind those counts as used.
Traffic traffic_from(Inspection& inspection, Steps starts) {
  const Graph& graph = inspection.graph;
  for (const Connection& each : graph.connections()) {
    const bool is_unseen = each.binding == nullptr && each.kind != ConnectionKind::publishes &&
                           !is_outside(graph.vertices()[each.to]);
    if (is_unseen) starts.push_back({&each, {each.to, keys_arriving(each)}});
  }
  for (Step& start : starts) start.to = inspection.flow.essential(start.to);
  Traffic traffic{std::vector<bool>(graph.vertices().size())};
  std::vector<std::size_t> patterns(graph.vertices().size());
  walk(inspection.flow, Direction::downstream, std::move(starts), [&](const Step& here, Steps& next) {
    traffic.vertices[here.to.vertex] = true;
    if (graph.vertices()[here.to.vertex].ref.kind != Kind::exchange) next.clear();
    for (Step& step : next) {
      traffic.connections.insert(step.connection);
      // A ladder of exchanges doubles the patterns at each rung. Any key then marks too much, not too little.
      if (step.to.key.is_pattern && ++patterns[step.to.vertex] > most_patterns_at_exchange)
        step.to.key = Key::any();
      step = {step.connection, inspection.flow.essential(step.to)};
    }
  });
  return traffic;
}

bool had_messages(const Stats& stats) { return stats.published + stats.delivered + stats.fetched > 0; }

std::string counting_time(const Observation& observation) {
  return observation.uptime_seconds
             ? "since the broker started " + duration_text(static_cast<double>(*observation.uptime_seconds)) +
                   " ago"
             : "since the broker started";
}

/// Tells on what grounds an exchange or a binding is unused. Each answer is empty if it may be in use.
class Silence {
 public:
  explicit Silence(Inspection& inspection)
      : graph_(inspection.graph), observation_(inspection.topology.observation) {
    Steps tapped;
    for (const Connection& each : graph_.connections()) {
      if (each.publisher != nullptr) tapped.push_back({&each, {each.to, keys_arriving(each)}});
    }
    Steps counted;
    for (std::size_t i = 0; i < graph_.vertices().size(); ++i) {
      const Stats* stats = graph_.vertices()[i].exchange == nullptr ? nullptr : stats_at(graph_, i);
      if (stats != nullptr && stats->published > 0) counted.push_back({nullptr, {i, Key::any()}});
    }
    tapped_ = traffic_from(inspection, std::move(tapped));
    counted_ = traffic_from(inspection, std::move(counted));
    const auto is_watched = [&](const std::string& vhost) {
      return observation_.tapped_seconds.contains(vhost);
    };
    if (!observation_.counts_messages && !std::ranges::all_of(inspection.topology.vhosts, is_watched))
      inspection.unchecked = no_traffic_figures;
  }

  std::string at_exchange(std::size_t exchange) const {
    const Vertex& vertex = graph_.vertices()[exchange];
    if (vertex.exchange == nullptr || belongs_to_broker(vertex) || is_temporary(vertex) ||
        belongs_to_framework(vertex) || tapped_.vertices[exchange] || counted_.vertices[exchange])
      return "";
    return grounds(vertex.ref.vhost, observation_.counts_messages);
  }

  /// The statistics know no keys, so they clear a binding only by the silence of one of its ends.
  std::string along(const Connection& binding) const {
    if (tapped_.connections.contains(&binding)) return "";
    const Stats* stats =
        graph_.vertices()[binding.to].queue == nullptr ? nullptr : stats_at(graph_, binding.to);
    const bool got_nothing = stats != nullptr && !had_messages(*stats) && stats->messages.value_or(0) == 0;
    // What MQTT and AMQP 1.0 clients publish to the broker's own exchanges is not counted.
    const bool gave_nothing =
        !counted_.vertices[binding.from] && !belongs_to_broker(graph_.vertices()[binding.from]);
    return grounds(binding.binding->vhost, observation_.counts_messages && (got_nothing || gave_nothing));
  }

 private:
  std::string grounds(const std::string& vhost, bool by_statistics) const {
    std::vector<std::string> parts;
    if (const auto tap = observation_.tapped_seconds.find(vhost); tap != observation_.tapped_seconds.end())
      parts.push_back("a tap saw none in " + duration_text(tap->second));
    if (by_statistics) parts.push_back("the statistics count none " + counting_time(observation_));
    return join(parts, ", and ");
  }

  const Graph& graph_;
  const Observation& observation_;
  Traffic tapped_;
  Traffic counted_;
};

void add_unused_policies(const Topology& topology, bool by_operator, Findings& findings) {
  const auto& policies = by_operator ? topology.operator_policies : topology.policies;
  const PolicyMatcher matcher(topology, policies);
  std::set<const Policy*> used;
  for (const Exchange& exchange : topology.exchanges) {
    for (const Policy* policy : matcher.matching(exchange)) used.insert(policy);
  }
  for (const Queue& queue : topology.queues) {
    for (const Policy* policy : matcher.matching(queue)) used.insert(policy);
    // A folded queue has lost the name that the pattern saw.
    used.insert(by_operator ? topology.find_operator_policy(queue.vhost, queue.operator_policy)
                            : topology.find_policy(queue.vhost, queue.policy));
  }
  for (const Policy& policy : policies) {
    if (used.contains(&policy) || !policy.unknown.empty() || !topology.knows(Aspect::objects, policy.vhost))
      continue;
    findings.push_back(finding_about(
        policy, by_operator,
        fmt::format(R"(matches nothing with "{}" among the objects {})", policy.pattern,
                    topology.origin == Origin::definitions ? "that are declared" : "of this moment")));
  }
}

}  // namespace

Findings unused_queues(Inspection& inspection) {
  const Graph& graph = inspection.graph;
  const Observation& observation = inspection.topology.observation;
  Findings findings;
  for (std::size_t i = 0; i < graph.vertices().size(); ++i) {
    const Vertex& vertex = graph.vertices()[i];
    if (vertex.queue == nullptr || is_short_lived(vertex) || !graph.incoming(i).empty() || is_read(graph, i))
      continue;
    if (!graph.knows_consumers(i)) {
      inspection.unchecked = "consumers";
      continue;
    }
    const Stats* stats = stats_at(graph, i);
    if (stats != nullptr && had_messages(*stats)) continue;
    std::string message = "has no binding, consumer or known sender";
    if (const auto tap = observation.tapped_seconds.find(vertex.ref.vhost);
        tap != observation.tapped_seconds.end())
      message += "; a tap saw no message for it in " + duration_text(tap->second);
    if (observation.counts_messages)
      message += "; the statistics count no message in or out " + counting_time(observation);
    if (stats != nullptr && stats->messages > 0)
      message += "; it still holds " + count_of(static_cast<std::size_t>(*stats->messages), "message");
    findings.push_back(finding_at(graph, i, message));
  }
  return findings;
}

Findings unused_exchanges(Inspection& inspection) {
  const Silence silence(inspection);
  Findings findings;
  for (std::size_t i = 0; i < inspection.graph.vertices().size(); ++i) {
    if (const std::string grounds = silence.at_exchange(i); !grounds.empty())
      findings.push_back(finding_at(inspection.graph, i, "gets no messages: " + grounds));
  }
  return findings;
}

Findings unused_bindings(Inspection& inspection) {
  const Graph& graph = inspection.graph;
  const Silence silence(inspection);
  Findings findings;
  for (const Connection& connection : graph.connections()) {
    if (connection.binding == nullptr || is_temporary(graph.vertices()[connection.to]) ||
        belongs_to_framework(graph.vertices()[connection.from]))
      continue;
    // An unused exchange is one finding, with all its bindings.
    const std::string grounds = silence.along(connection);
    if (grounds.empty() || !silence.at_exchange(connection.from).empty()) continue;
    const std::string key = phrase(&connection);
    findings.push_back(finding_at(graph, connection.to,
                                  fmt::format("gets no messages by its binding {}{}to exchange {}: {}", key,
                                              key.empty() ? "" : " ", connection.binding->source, grounds)));
    findings.back().vertices.push_back(connection.from);
    findings.back().place = connection.binding->declared_at;
  }
  return findings;
}

Findings unused_policies(Inspection& inspection) {
  Findings findings;
  for (const bool by_operator : {false, true})
    add_unused_policies(inspection.topology, by_operator, findings);
  return findings;
}

Findings unused_accounts(Inspection& inspection) {
  const Topology& topology = inspection.topology;
  const Observation& observation = topology.observation;
  const auto knows_permissions = [&](const std::string& vhost) {
    return topology.knows(Aspect::permissions, vhost);
  };
  if (!observation.connected_accounts || !std::ranges::all_of(topology.vhosts, knows_permissions)) {
    inspection.unchecked = "all permissions and connections, which need an administrator on a live broker";
    return {};
  }
  std::map<std::string, std::vector<std::string>> vhosts;
  for (const Permission& permission : topology.permissions) {
    if (!observation.connected_accounts->contains(permission.account) &&
        !observation.tapped_accounts.contains(permission.account))
      vhosts[permission.account].push_back(permission.vhost);
  }
  Findings findings;
  for (const auto& [account, its_vhosts] : vhosts) {
    findings.push_back(
        {"account", its_vhosts.size() == 1 ? its_vhosts.front() : "", account,
         fmt::format("has permissions in {}, but no connection at this moment", short_list(its_vhosts))});
  }
  return findings;
}

}  // namespace rabbitmq_graph
