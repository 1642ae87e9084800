#include "rabbitmq_graph/views/app_routes.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "rabbitmq_graph/analysis/key_index.hpp"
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

/// Walks upstream from the connections into a queue until it finds who sends.
class SenderSearch {
 public:
  explicit SenderSearch(const Graph& graph) : graph_(graph) {}

  std::vector<Sender> senders_to(std::size_t queue) {
    std::vector<Sender> senders;
    for (const std::size_t index : graph_.incoming(queue)) {
      const std::vector<Sender>& more = senders_along(graph_.connections()[index]);
      senders.insert(senders.end(), more.begin(), more.end());
    }
    return senders;
  }

 private:
  /// Rings of exchanges can keep narrowing a pattern.
  static constexpr std::size_t most_visits = 16;
  /// So many are quicker to try than to index or to remember.
  static constexpr std::size_t few_connections = 32;

  /// Many queues are bound alike, and one search may pass a great many exchanges.
  const std::vector<Sender>& senders_along(const Connection& last) {
    if (last.binding == nullptr) return search(last);
    std::pair start{last.from, keys_of(graph_, last)};
    if (const auto found = known_.find(start); found != known_.end()) return found->second;
    search(last);
    return tried_ > few_connections ? known_[std::move(start)] = senders_ : senders_;
  }

  const std::vector<Sender>& search(const Connection& last) {
    tried_ = 0;
    senders_.clear();
    visited_.clear();
    exchange_ = last.binding == nullptr ? "" : last.binding->source;
    cross(last, Key::any());
    while (!open_.empty()) {
      const auto [vertex, keys] = std::move(open_.back());
      open_.pop_back();
      look_behind(vertex, keys);
    }
    // Exchanges that feed only each other.
    if (senders_.empty() && is_hop(last)) add(party_of(graph_, last.from), keys_of(graph_, last));
    return senders_;
  }

  void add(Party party, const Key& keys) {
    senders_.push_back({std::move(party), keys.text == Key::any().text ? "" : keys.text, exchange_});
  }

  /// The connections into a vertex that may carry those keys, in their order.
  std::vector<std::size_t> ways_into(std::size_t vertex, const Key& keys) {
    const auto incoming = graph_.incoming(vertex);
    tried_ += incoming.size();
    if (incoming.size() <= few_connections) return {incoming.begin(), incoming.end()};
    const auto [index, is_new] = indexes_.try_emplace(vertex);
    for (std::size_t i = 0; is_new && i < incoming.size(); ++i) {
      const Connection& connection = graph_.connections()[incoming[i]];
      if (is_hop(connection)) index->second.add(incoming[i], keys_of(graph_, connection));
    }
    return index->second.candidates({&keys, 1});
  }

  /// Returns whether messages with those keys can come that way.
  bool cross(const Connection& connection, const Key& wanted) {
    if (!is_hop(connection)) return false;
    const auto keys = keys_along(graph_, connection, wanted);
    if (!keys) return false;
    if (auto party = party_across(graph_, connection, connection.from)) {
      add(std::move(*party), connection.binding == nullptr && exchange_.empty() ? Key::any() : *keys);
    } else if (std::string sender = split_routing_key(keys->text).from_app;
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
  void add_observed(std::size_t exchange, const Key& keys, const std::string& named) {
    for (const std::size_t index : ways_into(exchange, keys)) {
      const Connection& connection = graph_.connections()[index];
      if (connection.kind != ConnectionKind::publishes || !connection.routing_key ||
          graph_.vertices()[connection.from].ref.name == named)
        continue;
      // Where a tap has folded its keys, only a binding that takes them all is known to get some.
      const Key used{*connection.routing_key};
      if (overlap(keys, used)) add(party_of(graph_, connection.from), used);
    }
  }

  void look_behind(std::size_t vertex, const Key& keys) {
    bool fed = false;
    for (const std::size_t index : ways_into(vertex, keys))
      fed = cross(graph_.connections()[index], keys) || fed;
    if (!fed) add(party_of(graph_, vertex), keys);
  }

  const Graph& graph_;
  std::unordered_map<std::size_t, KeyIndex> indexes_;
  std::map<std::pair<std::size_t, Key>, std::vector<Sender>> known_;

  // The state of one search.
  std::size_t tried_ = 0;
  std::vector<Sender> senders_;
  std::string exchange_;
  std::map<std::size_t, std::set<Key>> visited_;
  std::vector<std::pair<std::size_t, Key>> open_;
};

/// For a queue or topic that nothing is known to send to.
Party lacking_sender(const Graph& graph, const Vertex& queue) {
  const Origin origin = graph.topology().origin;
  const bool has_bindings = origin != Origin::activemq && origin != Origin::file;
  const bool known =
      has_bindings && queue.presence != Presence::unknown && (queue.queue == nullptr || !queue.queue->down);
  return known ? placeholder("no-routing-key-binding", Status::absent)
               : placeholder("unknown-publishers", Status::unknown);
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

void for_each_delivery(const Graph& graph, const std::function<void(const Delivery&)>& visit) {
  SenderSearch search(graph);
  for (std::size_t i = 0; i < graph.vertices().size(); ++i) {
    const Vertex& vertex = graph.vertices()[i];
    if ((vertex.ref.kind != Kind::queue && vertex.ref.kind != Kind::topic) ||
        vertex.presence == Presence::missing)
      continue;
    auto readers = readers_of(graph, i);
    if (readers.empty()) continue;
    auto senders = search.senders_to(i);
    if (senders.empty()) senders.push_back({lacking_sender(graph, vertex)});
    visit({i, std::move(senders), std::move(readers)});
  }
}

}  // namespace rabbitmq_graph
