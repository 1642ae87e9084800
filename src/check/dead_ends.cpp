#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "check/checks.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/flow/walk.hpp"
#include "rabbitmq_graph/model/routing_key.hpp"

namespace rabbitmq_graph {
namespace {

std::string exclusive_queues_aside(const Topology& topology, const std::string& vhost) {
  return topology.knows(Aspect::exclusive_queues, vhost) ? "" : ", exclusive queues aside";
}

/// Whether it is worth asking where the messages at this vertex go.
bool is_judged_exchange(const Inspection& inspection, std::size_t index) {
  const Vertex& vertex = inspection.graph.vertices()[index];
  return vertex.exchange != nullptr && !vertex.exchange->temporary &&
         inspection.bindings.is_complete(vertex.ref.vhost) && !belongs_to_framework(vertex);
}

bool has_keyed_publisher(const Graph& graph, std::size_t exchange) {
  return std::ranges::any_of(graph.incoming(exchange), [&](std::size_t index) {
    const Connection& connection = graph.connections()[index];
    return connection.kind == ConnectionKind::publishes && connection.routing_key;
  });
}

/// Whether every message with these keys reaches a queue, whatever its headers.
bool is_sure_to_arrive(Flow& flow, const Position& start) {
  bool arrives = false;
  walk(flow, Direction::downstream, {{nullptr, start}}, [&](const Step& here, Steps& next) {
    arrives = arrives || is_destination(flow.graph().vertices()[here.to.vertex]);
    std::erase_if(next, [&](const Step& step) {
      return arrives || step.certainty == Certainty::some_keys || step.certainty == Certainty::unknown;
    });
  });
  return arrives;
}

/// By target and sender, the keys that reach no queue.
using LostKeys = std::map<std::pair<std::size_t, std::string>, std::set<std::string>>;

/// A tap saw these go nowhere, and the bindings of now do not show that this has been cured.
LostKeys keys_seen_lost(Inspection& inspection) {
  LostKeys lost;
  for (const Publisher& publisher : inspection.topology.publishers) {
    const auto target = publisher.unroutable ? inspection.graph.find(publisher.target) : std::nullopt;
    if (!target) continue;
    const Vertex& vertex = inspection.graph.vertices()[*target];
    const std::string key = publisher.routing_key.value_or("");
    if (vertex.presence == Presence::missing || belongs_to_framework(vertex)) continue;
    if (!inspection.bindings.is_complete(vertex.ref.vhost) ||
        !is_sure_to_arrive(inspection.flow, {*target, Key::topic(key)}))
      lost[{*target, publisher.application.name}].insert(in_quotes(key));
  }
  return lost;
}

}  // namespace

Findings dead_end_exchanges(Inspection& inspection) {
  const Graph& graph = inspection.graph;
  const auto& vertices = graph.vertices();
  // An exchange without bindings is the fault of all that lead to it, so they count as leading somewhere.
  std::vector<bool> leads_on(vertices.size());
  for (std::size_t i = 0; i < vertices.size(); ++i)
    leads_on[i] =
        vertices[i].exchange == nullptr || (graph.outgoing(i).empty() && !belongs_to_broker(vertices[i]));
  mark_upstream(graph, leads_on, [](const Connection&) { return true; });

  Findings findings;
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const bool unbound = graph.outgoing(i).empty();
    if ((leads_on[i] && !unbound) || belongs_to_broker(vertices[i]) || !is_judged_exchange(inspection, i))
      continue;
    // Other checks tell what is lost here.
    if (any_of_kind(graph, graph.incoming(i), ConnectionKind::dead_letter) || has_keyed_publisher(graph, i))
      continue;
    findings.push_back(finding_at(graph, i,
                                  (unbound ? "has no bindings" : "leads to no queue") +
                                      exclusive_queues_aside(inspection.topology, vertices[i].ref.vhost)));
  }
  return findings;
}

Findings unroutable_keys(Inspection& inspection) {
  const Graph& graph = inspection.graph;
  LostKeys seen = keys_seen_lost(inspection);
  LostKeys judged;
  std::map<LostKeys::key_type, FilePlace> senders_places;
  for (const Connection& sending : graph.connections()) {
    const bool is_shovel = sending.kind == ConnectionKind::shovel;
    if ((sending.kind != ConnectionKind::publishes && !is_shovel) ||
        !is_judged_exchange(inspection, sending.to))
      continue;
    // Without a key there is no more to say than that the exchange is a dead end.
    if (!sending.routing_key && !belongs_to_broker(graph.vertices()[sending.to])) continue;
    if (inspection.arrivals.may_arrive({sending.to, keys_arriving(sending)})) continue;
    const LostKeys::key_type way{
        sending.to, is_shovel ? "shovel " + sending.link->name : graph.vertices()[sending.from].ref.name};
    if (sending.link != nullptr && sending.link->declared_at)
      senders_places.try_emplace(way, sending.link->declared_at);
    (seen.contains(way) ? seen : judged)[way].insert(sending.routing_key ? in_quotes(*sending.routing_key)
                                                                         : "messages");
  }
  Findings findings;
  for (const auto& [way, keys] : seen) {
    findings.push_back(finding_at(graph, way.first,
                                  fmt::format("was sent {} by {}, which reached no queue",
                                              short_list({keys.begin(), keys.end()}), way.second)));
  }
  for (const auto& [way, keys] : judged) {
    findings.push_back(finding_at(
        graph, way.first,
        fmt::format("is sent {} by {}, which no queue gets{}", short_list({keys.begin(), keys.end()}),
                    way.second,
                    exclusive_queues_aside(inspection.topology, graph.vertices()[way.first].ref.vhost))));
    // The key is written in the sender's file.
    if (const auto place = senders_places.find(way); place != senders_places.end())
      findings.back().place = place->second;
  }
  return findings;
}

Findings dropping_alternates(Inspection& inspection) {
  const Graph& graph = inspection.graph;
  // Messages without headers, and with a word that no binding has. Only a catch-all takes both lengths.
  Flow without_headers(graph, {.headers = Arguments{}});
  ArrivalTest bare_messages(without_headers);
  const auto takes_all = [&](std::size_t exchange) {
    return bare_messages.may_arrive({exchange, {"\1"}}) &&
           bare_messages.may_arrive({exchange, {"\1.\1.\1.\1.\1.\1"}});
  };
  Findings findings;
  for (const Connection& route : graph.connections()) {
    if (route.kind != ConnectionKind::alternate || !is_judged_exchange(inspection, route.to) ||
        takes_all(route.to))
      continue;
    const Vertex& alternate = graph.vertices()[route.to];
    const bool takes_some = inspection.arrivals.may_arrive({route.to, Key::any()});
    // A dead end is reported as one, and in a chain of alternates the last is at fault.
    if ((!takes_some && !belongs_to_broker(alternate)) ||
        any_of_kind(graph, graph.outgoing(route.to), ConnectionKind::alternate))
      continue;
    const char* problem = takes_some ? "passes on only what its own bindings match" : "passes on nothing";
    findings.push_back(finding_at(graph, route.from,
                                  fmt::format("sends unroutable messages to {} exchange {}, which {}",
                                              routing_type(alternate), alternate.ref.name, problem)));
    findings.back().vertices.push_back(route.to);
    findings.back().cause = cause_at(graph, route.to, fmt::format("{}, but is the alternate of", problem));
  }
  return findings;
}

Findings wildcards_in_direct_keys(Inspection& inspection) {
  const Graph& graph = inspection.graph;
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
    findings.back().place = binding->declared_at;
  }
  return findings;
}

}  // namespace rabbitmq_graph
