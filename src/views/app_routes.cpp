#include "views/app_routes.hpp"
#include "rabbitmq_graph/flow/walk.hpp"
#include "rabbitmq_graph/model/routing_key.hpp"

namespace rabbitmq_graph {
namespace {

RouteEnd placeholder(const char* name, Status status) { return {{Kind::application, "", name}, status}; }

RouteEnd end_at(const Graph& graph, std::size_t vertex) {
  const Vertex& found = graph.vertices()[vertex];
  if (found.named_by == Naming::none) return {found.ref, Status::unnamed};
  return {found.ref, Status::normal, vertex};
}

/// Who stands at `far_end` of a connection; nothing where it is only a step inside the broker. A shovel
/// between two queues of this broker reads and sends as an application does.
std::optional<RouteEnd> party_across(const Graph& graph, const Connection& connection, std::size_t far_end) {
  if (connection.binding != nullptr) return std::nullopt;
  if (is_outside(graph.vertices()[far_end])) return end_at(graph, far_end);
  if (connection.link == nullptr || connection.link->name.empty()) return std::nullopt;
  return RouteEnd{
      {Kind::application, "", std::string(name_of(connection.kind)) + " " + connection.link->name}};
}

/// Walks upstream from a queue until a publisher, or a key's first word, says who sends.
class KeyReading {
 public:
  explicit KeyReading(const Graph& graph)
      : graph_(graph),
        flow_(graph, {.through_missing = true, .dead_letters = false}),
        to_first_name_(flow_, [this](const Connection& way, const Key& keys) { return choose(way, keys); }),
        to_publishers_(flow_, up_to_publishers) {}

  void add_senders(const Connection& last, std::vector<RouteStart>& senders) {
    const Key& keys = keys_arriving(last);
    const Choice choice = choose(last, keys);
    if (choice == Choice::ignore) return;
    const std::string exchange = last.binding == nullptr ? "" : last.binding->source;
    if (choice == Choice::stop) return add({&last, last.from, keys}, exchange, senders);

    const std::vector<Entry>& entries = to_first_name_.behind({last.from, keys});
    for (const Entry& entry : entries) add(entry, exchange, senders);
    // Exchanges that feed only each other.
    if (entries.empty()) add({nullptr, last.from, keys}, exchange, senders);
  }

 private:
  using Choice = EntrySearch::Choice;

  Choice choose(const Connection& way, const Key& keys) const {
    if (way.kind == ConnectionKind::dead_letter || way.kind == ConnectionKind::alternate)
      return Choice::ignore;
    const bool names_sender = way.binding != nullptr ? !split_routing_key(keys.text).from_app.empty()
                                                     : party_across(graph_, way, way.from).has_value();
    return names_sender ? Choice::stop : Choice::follow;
  }

  void add(const Entry& entry, const std::string& exchange, std::vector<RouteStart>& senders) {
    std::string keys = entry.keys.text == Key::any().text ? "" : entry.keys.text;
    if (entry.connection == nullptr) {
      senders.push_back({end_at(graph_, entry.vertex), std::move(keys), exchange});
    } else if (auto party = party_across(graph_, *entry.connection, entry.vertex)) {
      senders.push_back({std::move(*party), exchange.empty() ? "" : std::move(keys), exchange});
    } else if (const std::string named = split_routing_key(keys).from_app;
               !add_known_publishers(entry, named, exchange, senders)) {
      senders.push_back({{{Kind::application, "", named}}, keys, exchange});
    }
  }

  /// Whoever is known to use a binding's keys takes the place of `named`, the name in them. Returns whether
  /// anyone is.
  bool add_known_publishers(const Entry& binding, const std::string& named, const std::string& exchange,
                            std::vector<RouteStart>& senders) {
    const std::size_t before = senders.size();
    for (const Entry& entry : to_publishers_.behind({binding.vertex, binding.keys})) {
      const Vertex& publisher = graph_.vertices()[entry.vertex];
      // Where a tap has folded its keys, only a binding that takes them all is known to get some.
      if (entry.connection == nullptr || publisher.named_by == Naming::none ||
          !covers(binding.keys, keys_arriving(*entry.connection)))
        continue;
      senders.push_back({end_at(graph_, entry.vertex),
                         publisher.ref.name == named ? binding.keys.text : entry.keys.text, exchange});
    }
    return senders.size() > before;
  }

  const Graph& graph_;
  Flow flow_;
  EntrySearch to_first_name_;
  EntrySearch to_publishers_;
};

/// For a queue or topic that nothing is known to send to.
RouteEnd lacking_sender(const Graph& graph, const Vertex& queue) {
  const Origin origin = graph.topology().origin;
  const bool has_bindings = origin != Origin::activemq && origin != Origin::file;
  const bool known =
      has_bindings && queue.presence != Presence::unknown && (queue.queue == nullptr || !queue.queue->down);
  return known ? placeholder("no-routing-key-binding", Status::absent)
               : placeholder("unknown-publishers", Status::unknown);
}

/// Empty for a queue or topic that only forwards.
std::vector<RouteEnd> readers_of(const Graph& graph, std::size_t queue) {
  std::vector<RouteEnd> readers;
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

void for_each_queue(const Graph& graph, const std::function<void(const QueueRoutes&)>& visit) {
  KeyReading reading(graph);
  for (std::size_t i = 0; i < graph.vertices().size(); ++i) {
    const Vertex& vertex = graph.vertices()[i];
    if ((vertex.ref.kind != Kind::queue && vertex.ref.kind != Kind::topic) ||
        vertex.presence == Presence::missing)
      continue;
    auto readers = readers_of(graph, i);
    if (readers.empty()) continue;
    std::vector<RouteStart> senders;
    for (const std::size_t index : graph.incoming(i))
      reading.add_senders(graph.connections()[index], senders);
    if (senders.empty()) senders.push_back({lacking_sender(graph, vertex)});
    visit({i, std::move(senders), std::move(readers)});
  }
}

}  // namespace rabbitmq_graph
