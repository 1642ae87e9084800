#include "rabbitmq_graph/views/app_routes.hpp"

#include <algorithm>
#include <set>

#include "rabbitmq_graph/analysis/key_flow.hpp"
#include "rabbitmq_graph/model/routing_key.hpp"

namespace rabbitmq_graph {
namespace {

Party placeholder(const char* name, Status status) { return {{Kind::application, "", name}, status}; }

Party party_of(const Graph& graph, std::size_t vertex) {
  const Vertex& found = graph.vertices()[vertex];
  if (found.named_by == Naming::none) return {found.ref, Status::unnamed};
  return {found.ref, Status::normal, vertex};
}

/// Who stands at `far_end` of a connection; nothing where it is only a hop inside the broker. A shovel
/// between two queues of this broker reads and sends as an application does.
std::optional<Party> party_across(const Graph& graph, const Connection& connection, std::size_t far_end) {
  if (!lives_in_vhost(graph.vertices()[far_end].ref.kind)) return party_of(graph, far_end);
  if (connection.link == nullptr || connection.link->name.empty()) return std::nullopt;
  return Party{{Kind::application, "", std::string(name_of(connection.kind)) + " " + connection.link->name}};
}

bool is_hop(const Connection& connection) {
  return connection.kind != ConnectionKind::dead_letter && connection.kind != ConnectionKind::alternate;
}

/// Walks upstream from one connection into a queue until it finds who sends.
class SenderSearch {
 public:
  SenderSearch(const Graph& graph, std::vector<Sender>& senders) : graph_(graph), senders_(senders) {}

  void run(const Connection& last) {
    exchange_ = last.binding == nullptr ? "" : last.binding->source;
    const std::size_t before = senders_.size();
    cross(last, any_key);
    while (!open_.empty()) {
      const auto [vertex, keys] = std::move(open_.back());
      open_.pop_back();
      look_behind(vertex, keys);
    }
    // Exchanges that feed only each other.
    if (senders_.size() == before && is_hop(last)) add(party_of(graph_, last.from), keys_of(graph_, last));
  }

 private:
  /// Rings of exchanges can keep narrowing a pattern.
  static constexpr std::size_t most_visits = 16;

  void add(Party party, std::string_view keys) {
    senders_.push_back({std::move(party), std::string(keys == any_key ? "" : keys), exchange_});
  }

  /// Returns whether messages with those keys can come that way.
  bool cross(const Connection& connection, std::string_view wanted) {
    if (!is_hop(connection)) return false;
    const auto keys = keys_along(graph_, connection, wanted);
    if (!keys) return false;
    if (auto party = party_across(graph_, connection, connection.from)) {
      add(std::move(*party), connection.binding == nullptr && exchange_.empty() ? "" : *keys);
    } else if (std::string sender = split_routing_key(*keys).from_app;
               !sender.empty() && connection.binding != nullptr) {
      add_observed(connection.from, *keys, sender);
      add({{Kind::application, "", std::move(sender)}}, *keys);
    } else if (auto& seen = visited_[connection.from];
               seen.size() < most_visits && seen.insert(*keys).second) {
      open_.emplace_back(connection.from, *keys);
    }
    return true;
  }

  /// Whoever was seen to use keys that carry another's name.
  void add_observed(std::size_t exchange, const std::string& keys, const std::string& named) {
    if (graph_.topology().publishers.empty() && graph_.topology().links.empty()) return;
    for (const std::size_t index : graph_.incoming(exchange)) {
      const Connection& connection = graph_.connections()[index];
      if (connection.kind != ConnectionKind::publishes || !connection.routing_key) continue;
      if (graph_.vertices()[connection.from].ref.name != named &&
          topic_matches(keys, *connection.routing_key)) {
        add(party_of(graph_, connection.from), *connection.routing_key);
      }
    }
  }

  void look_behind(std::size_t vertex, const std::string& keys) {
    bool fed = false;
    for (const std::size_t index : graph_.incoming(vertex))
      fed = cross(graph_.connections()[index], keys) || fed;
    if (!fed) add(party_of(graph_, vertex), keys);
  }

  const Graph& graph_;
  std::vector<Sender>& senders_;
  std::string exchange_;
  std::map<std::size_t, std::set<std::string>> visited_;
  std::vector<std::pair<std::size_t, std::string>> open_;
};

/// By exchange and keys: many queues are bound alike, and a search may look at every publisher of a busy
/// exchange.
using KnownSenders = std::map<std::pair<std::size_t, std::string_view>, std::vector<Sender>>;

std::vector<Sender> senders_of(const Graph& graph, std::size_t queue, KnownSenders& known_senders) {
  std::vector<Sender> senders;
  for (const std::size_t index : graph.incoming(queue)) {
    const Connection& connection = graph.connections()[index];
    if (connection.binding == nullptr || graph.incoming(connection.from).empty()) {
      SenderSearch(graph, senders).run(connection);
      continue;
    }
    const auto [entry, is_new] = known_senders.try_emplace({connection.from, keys_of(graph, connection)});
    if (is_new) SenderSearch(graph, entry->second).run(connection);
    senders.insert(senders.end(), entry->second.begin(), entry->second.end());
  }
  if (!senders.empty()) return senders;
  const Vertex& vertex = graph.vertices()[queue];
  const Origin origin = graph.topology().origin;
  const bool has_bindings = origin != Origin::activemq && origin != Origin::file;
  const bool known = has_bindings && vertex.presence != Presence::unknown &&
                     (vertex.queue == nullptr || !vertex.queue->down);
  return {{known ? placeholder("no-routing-key-binding", Status::absent)
                 : placeholder("unknown-publishers", Status::unknown)}};
}

/// Empty for a queue or topic that only forwards.
std::vector<Party> readers_of(const Graph& graph, std::size_t queue) {
  std::vector<Party> readers;
  bool forwards = false;
  for (const std::size_t index : graph.outgoing(queue)) {
    const Connection& connection = graph.connections()[index];
    if (auto party = party_across(graph, connection, connection.to)) readers.push_back(std::move(*party));
    forwards = forwards || connection.kind == ConnectionKind::forward;
  }
  if (!readers.empty() || forwards) return readers;
  return {graph.knows_consumers(queue) ? placeholder("no-consumers", Status::absent)
                                       : placeholder("unknown-consumers", Status::unknown)};
}

}  // namespace

std::vector<Delivery> find_deliveries(const Graph& graph) {
  std::vector<Delivery> deliveries;
  KnownSenders known_senders;
  for (std::size_t i = 0; i < graph.vertices().size(); ++i) {
    const Vertex& vertex = graph.vertices()[i];
    if ((vertex.ref.kind != Kind::queue && vertex.ref.kind != Kind::topic) ||
        vertex.presence == Presence::missing)
      continue;
    auto readers = readers_of(graph, i);
    if (!readers.empty()) deliveries.push_back({i, senders_of(graph, i, known_senders), std::move(readers)});
  }
  return deliveries;
}

}  // namespace rabbitmq_graph
