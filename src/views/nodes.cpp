#include <fmt/format.h>

#include <set>

#include "rabbitmq_graph/check/backlogs.hpp"
#include "rabbitmq_graph/model/effective_settings.hpp"
#include "rabbitmq_graph/model/settings.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/views/view.hpp"

namespace rabbitmq_graph {
namespace {

void add_stats(Node& node, const Stats& stats) {
  std::vector<std::string> counts;
  std::vector<std::string> states;
  std::vector<std::string> rates;
  if (stats.messages) counts.push_back(count_of(static_cast<std::size_t>(*stats.messages), "message"));
  if (stats.consumers) counts.push_back(count_of(static_cast<std::size_t>(*stats.consumers), "consumer"));
  if (stats.messages > 0 && stats.unacknowledged && node.type != "stream")
    states = {fmt::format("{} ready", stats.ready()),
              fmt::format("{} unacknowledged", *stats.unacknowledged)};
  if (stats.rate_in) rates.push_back("in " + rate_text(*stats.rate_in));
  if (stats.rate_out) rates.push_back("out " + rate_text(*stats.rate_out));
  for (const auto* parts : {&counts, &states, &rates}) {
    if (!parts->empty()) node.captions.push_back(join(*parts, ", "));
  }
}

template <typename Object>
void add_settings(Node& node, NodeDetails& details, const Topology& topology, const Object& object) {
  node.type = object.type;
  node.temporary = object.temporary;
  details.arguments = object.arguments;
  details.policy = object.policy;
  if (const Policy* policy = topology.find_policy(object.vhost, object.policy))
    details.policy_definition = policy->definition;
}

void add_component(Node& node, NodeDetails& details, const Component& component) {
  node.label = component.label;
  details.description = component.description;
  details.format = component.format;
  details.owner = component.owner;
  if (!component.type.empty()) node.type = component.type;
  node.captions.insert(node.captions.end(), component.captions.begin(), component.captions.end());
}

void add_status(Node& node, const Vertex& vertex) {
  const auto mark = [&](Status status, const char* caption) {
    node.status = status;
    if (caption != nullptr) node.captions.emplace_back(caption);
  };
  if (vertex.ref.kind == Kind::exchange && vertex.ref.name.empty()) {
    node.label = vertex.presence == Presence::unknown ? "(unknown exchange)" : "(default exchange)";
    if (vertex.presence != Presence::unknown) node.captions.emplace_back("to the queue that the key names");
  }
  if (vertex.presence == Presence::missing) mark(Status::missing, "missing");
  if (vertex.presence == Presence::unknown) mark(Status::unknown, nullptr);
  if (vertex.queue != nullptr && vertex.queue->down) mark(Status::unknown, "its node is down");
  if (vertex.named_by == Naming::none) mark(Status::unnamed, nullptr);
  if (vertex.named_by == Naming::account) mark(Status::guessed, "guessed from its account");
  if (vertex.named_by == Naming::queue) mark(Status::guessed, "has no name of its own");
}

bool is_unbound(const Graph& graph, std::size_t vertex) {
  const Vertex& object = graph.vertices()[vertex];
  const Topology& topology = graph.topology();
  // A stopped node hides the bindings of its queues, and so some of any exchange's.
  const bool may_be_hidden = object.queue != nullptr ? object.queue->down : !topology.down_nodes.empty();
  return !may_be_hidden && (topology.origin == Origin::rabbitmq || topology.origin == Origin::definitions) &&
         (object.queue != nullptr || object.exchange != nullptr) &&
         topology.knows(Aspect::objects, object.ref.vhost) &&
         !any_of_kind(graph, graph.incoming(vertex), ConnectionKind::binding) &&
         !any_of_kind(graph, graph.outgoing(vertex), ConnectionKind::binding);
}

}  // namespace

std::string node_id(const Graph& graph, std::size_t vertex) {
  if (graph.vertices()[vertex].named_by != Naming::none) return node_id(graph.vertices()[vertex].ref);
  return unnamed_client_id(object_of_unnamed(graph, vertex), !graph.incoming(vertex).empty());
}

Node node_of(const Graph& graph, std::size_t vertex) {
  const Topology& topology = graph.topology();
  const Vertex& source = graph.vertices()[vertex];
  Node node{node_id(graph, vertex), source.ref};
  NodeDetails details;
  if (source.exchange != nullptr) {
    add_settings(node, details, topology, *source.exchange);
    if (!node.type.empty()) node.captions.push_back(type_in_words(*source.exchange));
  }
  if (source.queue != nullptr) {
    add_settings(node, details, topology, *source.queue);
    details.operator_policy = source.queue->operator_policy;
    if (!details.policy.empty() || !details.operator_policy.empty())
      details.settings = queue_settings(topology, *source.queue);
    if (!node.type.empty() && node.type != "classic") node.captions.push_back(node.type);
  }
  if (source.topic != nullptr) node.temporary = source.topic->temporary;
  if (source.component != nullptr) add_component(node, details, *source.component);
  add_status(node, source);
  node.unbound = is_unbound(graph, vertex);
  if (const auto stats = topology.stats.find(source.ref); stats != topology.stats.end()) {
    details.stats = stats->second;
    add_stats(node, details.stats);
  }
  if (details != NodeDetails{}) node.details = std::make_shared<const NodeDetails>(std::move(details));
  return node;
}

std::vector<std::string> unseen_notes(const Topology& topology) {
  std::vector<std::string> notes;
  std::set<std::string_view> said;
  for (const auto& gap : topology.unseen) {
    if (!gap.reason.empty() && said.insert(gap.reason).second) notes.push_back(gap.reason);
  }
  for (const auto& node : topology.down_nodes) {
    notes.push_back(fmt::format("the queues of node {} are unknown: it is down", node));
  }
  return notes;
}

}  // namespace rabbitmq_graph
