#include "views/app_routes.hpp"

namespace rabbitmq_graph {
namespace {

Party placeholder(const char* name, Status status) { return {{Kind::application, "", name}, status}; }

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
