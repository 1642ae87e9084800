#include "check/faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "check/waiting_rooms.hpp"
#include "rabbitmq_graph/flow/binding_knowledge.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/flow/reach.hpp"
#include "rabbitmq_graph/model/effective_settings.hpp"
#include "rabbitmq_graph/model/policies.hpp"
#include "rabbitmq_graph/model/routing_key.hpp"
#include "rabbitmq_graph/model/settings.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

bool any_of_kind(const Graph& graph, std::span<const std::size_t> connections, ConnectionKind kind) {
  return std::any_of(connections.begin(), connections.end(),
                     [&](std::size_t index) { return graph.connections()[index].kind == kind; });
}

Findings missing_exchanges(const Graph& graph, ConnectionKind kind, std::string_view verb) {
  Findings findings;
  for (const Connection& connection : graph.connections()) {
    const Vertex& target = graph.vertices()[connection.to];
    if (connection.kind != kind || target.ref.kind != Kind::exchange ||
        target.presence != Presence::missing) {
      continue;
    }
    findings.push_back(finding_at(
        graph, connection.from, fmt::format("{} exchange {}, which does not exist", verb, target.ref.name)));
  }
  return findings;
}

}  // namespace

Findings missing_dead_letter_exchanges(const Graph& graph) {
  return missing_exchanges(graph, ConnectionKind::dead_letter, "dead-letters to");
}

Findings missing_alternate_exchanges(const Graph& graph) {
  return missing_exchanges(graph, ConnectionKind::alternate, "sends unroutable messages to");
}

Findings missing_binding_ends(const Graph& graph) {
  std::map<std::size_t, std::set<std::size_t>> partners;
  for (const Connection& connection : graph.connections()) {
    if (connection.binding == nullptr) continue;
    for (const auto& [end, other] :
         {std::pair(connection.from, connection.to), {connection.to, connection.from}}) {
      if (graph.vertices()[end].presence == Presence::missing) partners[end].insert(other);
    }
  }
  Findings findings;
  for (const auto& [end, others] : partners) {
    std::vector<std::string> names;
    for (const std::size_t other : others) {
      names.push_back(phrase(graph.vertices()[other].ref, graph.vertices()[end].ref.vhost));
    }
    findings.push_back(finding_at(graph, end, "does not exist, but has a binding with " + short_list(names)));
    findings.back().vertices.insert(findings.back().vertices.end(), others.begin(), others.end());
  }
  return findings;
}

Findings missing_described_objects(const Graph& graph) {
  Findings findings;
  for (std::size_t i = 0; i < graph.vertices().size(); ++i) {
    const Vertex& vertex = graph.vertices()[i];
    if (vertex.component != nullptr && vertex.presence == Presence::missing) {
      findings.push_back(finding_at(graph, i, "is described in the notes, but does not exist"));
    }
  }
  return findings;
}

Findings dead_end_exchanges(const Graph& graph) {
  const auto& vertices = graph.vertices();
  // An exchange without bindings is the fault of all that lead to it, so they count as leading somewhere.
  std::vector<bool> leads_on(vertices.size());
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    leads_on[i] =
        vertices[i].exchange == nullptr || (graph.outgoing(i).empty() && !belongs_to_broker(vertices[i]));
  }
  mark_upstream(graph, leads_on, [](const Connection&) { return true; });

  const BindingKnowledge bindings(graph.topology());
  Findings findings;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const Vertex& vertex = vertices[i];
    const bool unbound = graph.outgoing(i).empty();
    if (vertex.exchange == nullptr || (leads_on[i] && !unbound) || vertex.exchange->temporary ||
        belongs_to_broker(vertex) || !bindings.is_complete(vertex.ref.vhost) ||
        any_of_kind(graph, graph.incoming(i), ConnectionKind::dead_letter)) {
      continue;
    }
    std::string message = unbound ? "has no bindings" : "leads to no queue";
    if (!graph.topology().knows(Aspect::exclusive_queues, vertex.ref.vhost))
      message += ", exclusive queues aside";
    findings.push_back(finding_at(graph, i, message));
  }
  return findings;
}

Findings unconsumed_queues(const Graph& graph) {
  const std::vector<bool> waiting = waiting_rooms(graph);
  Findings findings;
  for (std::size_t i = 0; i < graph.vertices().size(); ++i) {
    const Queue* queue = graph.vertices()[i].queue;
    if (queue == nullptr || queue->type == "stream" || queue->temporary || queue->exclusive || waiting[i] ||
        !any_of_kind(graph, graph.incoming(i), ConnectionKind::binding)) {
      continue;
    }
    const auto outgoing = graph.outgoing(i);
    const bool is_read = std::any_of(outgoing.begin(), outgoing.end(), [&](std::size_t index) {
      const Connection& connection = graph.connections()[index];
      // What the notes say does not show that the application runs.
      const bool only_noted =
          connection.consumer == nullptr && graph.vertices()[connection.to].ref.kind == Kind::application;
      return connection.kind != ConnectionKind::dead_letter && !only_noted;
    });
    if (!is_read && graph.knows_consumers(i))
      findings.push_back(finding_at(graph, i, "is bound, but has no consumer"));
  }
  return findings;
}

Findings wildcards_in_direct_keys(const Graph& graph) {
  std::set<std::pair<std::size_t, std::string_view>> sent_literally;
  for (const Connection& connection : graph.connections()) {
    if (connection.binding == nullptr && connection.routing_key) {
      sent_literally.emplace(connection.to, *connection.routing_key);
    }
  }
  Findings findings;
  for (const Connection& connection : graph.connections()) {
    const Binding* binding = connection.binding;
    if (binding == nullptr || routing_type(graph.vertices()[connection.from]) != "direct" ||
        !has_wildcard(binding->routing_key) ||
        sent_literally.contains({connection.from, binding->routing_key})) {
      continue;
    }
    findings.push_back(finding_at(graph, connection.to,
                                  fmt::format(R"(is bound to direct exchange {} with the key "{}")",
                                              binding->source, binding->routing_key)));
    findings.back().vertices.push_back(connection.from);
  }
  return findings;
}

Findings tied_policies(const Graph& graph) {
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
    findings.push_back({"policy", first.vhost, first.name, message, {}, vertices});
  }
  return findings;
}

Findings unnamed_consumers(const Graph& graph) {
  std::set<std::size_t> sources;
  for (const Connection& connection : graph.connections()) {
    if (connection.consumer == nullptr || connection.consumer->application.named_by < Naming::queue) continue;
    const Vertex& source = graph.vertices()[connection.from];
    if (!is_temporary(source)) sources.insert(connection.from);
  }
  Findings findings;
  for (const std::size_t source : sources) {
    findings.push_back(finding_at(graph, source, "has a consumer that nothing names"));
  }
  return findings;
}

Findings unroutable_keys(const Graph& graph) {
  std::map<std::size_t, std::map<std::string, std::vector<std::string>>> keys;
  for (const Publisher& publisher : graph.topology().publishers) {
    const auto target = publisher.unroutable ? graph.find(publisher.target) : std::nullopt;
    if (target)
      keys[*target][publisher.application.name].push_back(in_quotes(publisher.routing_key.value_or("")));
  }
  Findings findings;
  for (const auto& [target, by_application] : keys) {
    for (const auto& [application, its_keys] : by_application) {
      findings.push_back(finding_at(
          graph, target,
          fmt::format("was sent {} by {}, which reached no queue", short_list(its_keys), application)));
    }
  }
  return findings;
}

}  // namespace rabbitmq_graph
