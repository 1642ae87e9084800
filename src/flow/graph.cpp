#include "rabbitmq_graph/flow/graph.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "flow/key_rules.hpp"
#include "rabbitmq_graph/model/settings.hpp"
#include "rabbitmq_graph/support/pattern.hpp"

namespace rabbitmq_graph {
namespace {

Presence presence_of(const Topology& topology, const Ref& ref) {
  if (!lives_in_vhost(ref.kind) || topology.has(ref)) return Presence::present;
  if (ref.kind == Kind::exchange && ref.name.empty()) {
    return topology.knows(Aspect::exchanges, ref.vhost) ? Presence::present : Presence::unknown;
  }
  // A stopped node takes its transient queues out of the lists.
  const bool known =
      topology.knows(Aspect::objects, ref.vhost) &&
      (ref.kind == Kind::queue ? topology.down_nodes.empty() : topology.knows(Aspect::exchanges, ref.vhost));
  return known ? Presence::missing : Presence::unknown;
}

std::string label_of(const Binding& binding) {
  if (binding.arguments.empty()) return binding.routing_key;
  return binding.routing_key + (binding.routing_key.empty() ? "" : " ") + describe(binding.arguments);
}

/// A label in the notes is free text, and counts as a key only where it can hardly be anything else.
bool reads_as_key(const Topology& topology, const Link& link) {
  static const Pattern one_word(R"(^[\w*#:-]+$)");
  static const Pattern dotted(R"(^[\w*#:-]+(?:\.[\w*#:-]+)+$)");
  if (!one_word.matches(link.label)) return dotted.matches(link.label);
  const Exchange* exchange = topology.find_exchange(link.to.vhost, link.to.name);
  return exchange != nullptr && routing_type(*exchange) == "direct";
}

std::optional<std::string> key_of(const Topology& topology, const Link& link) {
  if (link.kind == ConnectionKind::shovel) {
    const ShovelEnd target = shovel_target(link.settings);
    return target.kind == Kind::queue ? std::nullopt : target.key;
  }
  if (link.kind != ConnectionKind::publishes || link.to.kind != Kind::exchange) return std::nullopt;
  if (const Value* key = find_value(link.settings, "routing-key")) return key->text;
  // A pipeline's label is always its key, and is empty too where the key is computed.
  const bool is_key = link.from.kind == Kind::module ? !link.label.empty() : reads_as_key(topology, link);
  return is_key ? std::optional(link.label) : std::nullopt;
}

}  // namespace

Graph::Graph(const Topology& topology) : topology_(&topology) {
  const std::size_t objects = topology.exchanges.size() + topology.queues.size() + topology.topics.size();
  const std::size_t likely =
      objects + topology.consumers.size() + topology.publishers.size() + topology.components.size();
  vertices_.reserve(likely);
  index_.reserve(likely);
  // Any queue may dead-letter.
  connections_.reserve(topology.bindings.size() + topology.queues.size() + topology.consumers.size() +
                       topology.publishers.size() + topology.links.size());
  const auto declare = [&](Ref ref) -> Vertex& { return vertices_.emplace_back(Vertex{std::move(ref)}); };
  for (const auto& item : topology.exchanges)
    declare({Kind::exchange, item.vhost, item.name}).exchange = &item;
  for (const auto& item : topology.queues) declare({Kind::queue, item.vhost, item.name}).queue = &item;
  for (const auto& item : topology.topics) declare({Kind::topic, item.vhost, item.name}).topic = &item;
  for (std::size_t i = 0; i < objects; ++i) index_.emplace(vertices_[i].ref, i);
  for (const auto& item : topology.components) vertices_[vertex(item.ref)].component = &item;
  add_bindings();
  add_implied_routes();
  add_clients();
  add_links();
  for (Connection& connection : connections_) {
    connection.takes = keys_taken(connection, vertices_[connection.from]);
    connection.gives = keys_given(connection, vertices_[connection.from], vertices_[connection.to]);
  }
  outgoing_ = {vertices_.size(), connections_, &Connection::from};
  incoming_ = {vertices_.size(), connections_, &Connection::to};
}

std::size_t Graph::RefHash::operator()(const Ref& ref) const {
  const std::hash<std::string> hash;
  return hash(ref.name) ^ (hash(ref.vhost) * 31 + static_cast<std::size_t>(ref.kind));
}

std::optional<std::size_t> Graph::find(const Ref& ref) const {
  const auto found = index_.find(ref);
  return found == index_.end() ? std::nullopt : std::optional(found->second);
}

bool Graph::knows_consumers(std::size_t vertex) const {
  const Vertex& source = vertices_[vertex];
  if (source.presence == Presence::unknown || (source.queue != nullptr && source.queue->down)) return false;
  return topology_->knows(Aspect::consumers, source.ref.vhost);
}

std::size_t Graph::vertex(const Ref& ref) {
  const auto [entry, is_new] = index_.try_emplace(ref, vertices_.size());
  if (is_new) vertices_.push_back({ref, presence_of(*topology_, ref)});
  return entry->second;
}

std::size_t Graph::application(const Application& application, std::size_t object, ConnectionKind kind) {
  const Ref ref{Kind::application, "", application.name};
  if (application.named_by == Naming::none) {
    const auto [entry, is_new] = unnamed_.try_emplace({object, kind}, vertices_.size());
    if (is_new) vertices_.push_back({ref, Presence::present, Naming::none});
    return entry->second;
  }
  const std::size_t before = vertices_.size();
  const std::size_t found = vertex(ref);
  Naming& named_by = vertices_[found].named_by;
  named_by = found == before ? application.named_by : std::min(named_by, application.named_by);
  return found;
}

void Graph::add_bindings() {
  for (const auto& binding : topology_->bindings) {
    connections_.push_back({vertex({Kind::exchange, binding.vhost, binding.source}),
                            vertex({binding.destination_kind, binding.vhost, binding.destination}),
                            ConnectionKind::binding, label_of(binding), binding.routing_key, &binding});
  }
}

void Graph::add_implied_routes() {
  for (std::size_t i = 0; i < topology_->queues.size(); ++i) {
    const Queue& queue = topology_->queues[i];
    const auto route = dead_letter_route(*topology_, queue);
    if (!route) continue;
    const bool straight = route->exchange.empty() && route->routing_key;
    const Ref target = straight ? Ref{Kind::queue, queue.vhost, *route->routing_key}
                                : Ref{Kind::exchange, queue.vhost, route->exchange};
    connections_.push_back({topology_->exchanges.size() + i, vertex(target), ConnectionKind::dead_letter,
                            straight ? "" : route->routing_key.value_or(""), route->routing_key});
  }
  for (const auto& exchange : topology_->exchanges) {
    if (const auto alternate = alternate_exchange(*topology_, exchange)) {
      connections_.push_back({vertex({Kind::exchange, exchange.vhost, exchange.name}),
                              vertex({Kind::exchange, exchange.vhost, *alternate}),
                              ConnectionKind::alternate});
    }
  }
}

void Graph::add_clients() {
  // Clients come object by object, and only those of one object can make the same connection.
  std::optional<std::size_t> object;
  std::set<std::tuple<std::size_t, std::size_t, std::string_view>> drawn;
  const auto object_at = [&](const Ref& ref) {
    if (!object || vertices_[*object].ref != ref) {
      object = vertex(ref);
      drawn.clear();
    }
    return *object;
  };
  for (const auto& consumer : topology_->consumers) {
    const std::size_t from = object_at(consumer.source);
    const std::size_t to = application(consumer.application, from, ConnectionKind::consumes);
    if (!drawn.emplace(from, to, consumer.label).second) continue;
    connections_.push_back({.from = from,
                            .to = to,
                            .kind = ConnectionKind::consumes,
                            .label = consumer.label,
                            .consumer = &consumer});
  }
  for (const auto& publisher : topology_->publishers) {
    const std::size_t to = object_at(publisher.target);
    const std::size_t from = application(publisher.application, to, ConnectionKind::publishes);
    const bool key_tells_more = publisher.routing_key && publisher.target.kind == Kind::exchange;
    const std::string_view label = key_tells_more ? std::string_view(*publisher.routing_key) : "";
    if (!drawn.emplace(from, to, label).second) continue;
    connections_.push_back({.from = from,
                            .to = to,
                            .kind = ConnectionKind::publishes,
                            .label = std::string(label),
                            .routing_key = publisher.routing_key,
                            .publisher = &publisher});
  }
}

void Graph::add_links() {
  // The notes may repeat what the broker shows, so that a stopped application changes nothing.
  using Ends = std::tuple<std::size_t, std::size_t, ConnectionKind>;
  std::vector<Connection> stated;
  std::vector<bool> starts_link;
  for (const auto& link : topology_->links) {
    stated.push_back({vertex(link.from), vertex(link.to), link.kind, link.label, key_of(*topology_, link),
                      nullptr, &link});
    starts_link.resize(vertices_.size());
    starts_link[stated.back().from] = true;
  }
  std::set<Ends> seen;
  std::map<Ends, std::size_t> unlabelled;
  for (std::size_t i = 0; i < connections_.size() && !stated.empty(); ++i) {
    const Connection& known = connections_[i];
    if (!starts_link[known.from]) continue;
    seen.emplace(known.from, known.to, known.kind);
    if (known.label.empty()) unlabelled.emplace(Ends{known.from, known.to, known.kind}, i);
  }
  // A link lends its label to a connection that has none. Without a label, it adds nothing to a known one.
  for (Connection& connection : stated) {
    const Link& link = *connection.link;
    const Ends ends{connection.from, connection.to, link.kind};
    if (const auto same = unlabelled.find(ends); same != unlabelled.end()) {
      connections_[same->second].label = link.label;
      connections_[same->second].link = &link;
      if (!connections_[same->second].routing_key)
        connections_[same->second].routing_key = connection.routing_key;
      unlabelled.erase(same);
    } else if (!link.label.empty() || !seen.contains(ends)) {
      connections_.push_back(std::move(connection));
    }
  }
}

bool any_of_kind(const Graph& graph, std::span<const std::size_t> connections, ConnectionKind kind) {
  return std::ranges::any_of(connections,
                             [&](std::size_t index) { return graph.connections()[index].kind == kind; });
}

bool all_of_kind(const Graph& graph, std::span<const std::size_t> connections, ConnectionKind kind) {
  return std::ranges::all_of(connections,
                             [&](std::size_t index) { return graph.connections()[index].kind == kind; });
}

const Ref& object_of_unnamed(const Graph& graph, std::size_t client) {
  const auto reads = graph.incoming(client);
  const std::size_t object = reads.empty() ? graph.connections()[graph.outgoing(client).front()].to
                                           : graph.connections()[reads.front()].from;
  return graph.vertices()[object].ref;
}

Twins twins_of(const Graph& graph, const Graph& other) {
  Twins twins;
  twins.reserve(graph.vertices().size());
  for (const Vertex& vertex : graph.vertices()) twins.push_back(other.find(vertex.ref));
  return twins;
}

}  // namespace rabbitmq_graph
