#include "rabbitmq_graph/flow/graph.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "rabbitmq_graph/model/settings.hpp"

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

std::optional<std::string> key_of(const Link& link) {
  if (link.kind == ConnectionKind::publishes && link.from.kind == Kind::module) return link.label;
  return link.kind == ConnectionKind::shovel ? shovel_target(link.settings).key : std::nullopt;
}

std::size_t hash_of(const Ref& ref) {
  const std::hash<std::string> hash;
  return hash(ref.name) ^ (hash(ref.vhost) * 31 + static_cast<std::size_t>(ref.kind));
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
  for (std::size_t i = 0; i < objects; ++i) index_.emplace(hash_of(vertices_[i].ref), i);
  for (const auto& item : topology.components) vertices_[vertex(item.ref)].component = &item;
  add_bindings();
  add_implied_routes();
  add_clients();
  add_links();
  outgoing_ = {vertices_.size(), connections_, &Connection::from};
  incoming_ = {vertices_.size(), connections_, &Connection::to};
}

std::optional<std::size_t> Graph::find(const Ref& ref) const { return find_hashed(ref, hash_of(ref)); }

std::optional<std::size_t> Graph::find(const Ref& ref, std::size_t near) const {
  const auto known = find_near(ref, near);
  return known ? known : find(ref);
}

std::optional<std::size_t> Graph::find_hashed(const Ref& ref, std::size_t hash) const {
  for (auto [entry, end] = index_.equal_range(hash); entry != end; ++entry) {
    if (vertices_[entry->second].ref == ref) return entry->second;
  }
  return std::nullopt;
}

std::optional<std::size_t> Graph::find_near(const Ref& ref, std::size_t near) const {
  constexpr std::size_t reach = 4;
  for (std::size_t i = near; i < std::min(near + reach, vertices_.size()); ++i) {
    if (vertices_[i].ref == ref && vertices_[i].named_by != Naming::none) return i;
  }
  return std::nullopt;
}

bool Graph::knows_consumers(std::size_t vertex) const {
  const Vertex& source = vertices_[vertex];
  if (source.presence == Presence::unknown || (source.queue != nullptr && source.queue->down)) return false;
  return topology_->knows(Aspect::consumers, source.ref.vhost);
}

std::size_t Graph::vertex(const Ref& ref) {
  const std::size_t hash = hash_of(ref);
  if (const auto known = find_hashed(ref, hash)) return *known;
  vertices_.push_back({ref, presence_of(*topology_, ref)});
  return index_.emplace(hash, vertices_.size() - 1)->second;
}

std::size_t Graph::vertex(const Ref& ref, std::size_t near) {
  const auto known = find_near(ref, near);
  return known ? *known : vertex(ref);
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
  Ref source{Kind::exchange};
  Ref destination;
  std::size_t from = 0;
  for (const auto& binding : topology_->bindings) {
    if (connections_.empty() || binding.source != source.name || binding.vhost != source.vhost) {
      source.vhost = destination.vhost = binding.vhost;
      source.name = binding.source;
      from = vertex(source, from);
    }
    destination.kind = binding.destination_kind;
    destination.name = binding.destination;
    connections_.push_back({from, vertex(destination), ConnectionKind::binding, label_of(binding),
                            binding.routing_key, &binding});
    connections_.back().key_use = key_use(routing_type(vertices_[from]));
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
      object = vertex(ref, object.value_or(0));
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
    stated.push_back(
        {vertex(link.from), vertex(link.to), link.kind, link.label, key_of(link), nullptr, &link});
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
  for (Connection& connection : stated) {
    const Link& link = *connection.link;
    const Ends ends{connection.from, connection.to, link.kind};
    if (const auto same = unlabelled.find(ends); same != unlabelled.end()) {
      connections_[same->second].label = link.label;
      connections_[same->second].link = &link;
      unlabelled.erase(same);
    } else if (!link.label.empty() || !seen.contains(ends)) {
      connections_.push_back(std::move(connection));
    }
  }
}

}  // namespace rabbitmq_graph
