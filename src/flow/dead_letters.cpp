#include "rabbitmq_graph/flow/dead_letters.hpp"

#include "rabbitmq_graph/flow/flow.hpp"
#include "rabbitmq_graph/model/settings.hpp"

namespace rabbitmq_graph {

const Connection* dead_letter_connection(const Graph& graph, std::size_t queue) {
  for (const std::size_t index : graph.outgoing(queue)) {
    if (graph.connections()[index].kind == ConnectionKind::dead_letter) return &graph.connections()[index];
  }
  return nullptr;
}

bool delays(const Graph& graph, const Vertex& vertex) {
  if (vertex.exchange != nullptr) return vertex.exchange->type == "x-delayed-message";
  const Value* ttl =
      vertex.queue != nullptr ? queue_setting(graph.topology(), *vertex.queue, "message-ttl") : nullptr;
  return ttl != nullptr && ttl->text != "0";
}

std::set<Key> keys_in_queue(const Graph& graph, std::size_t queue) {
  std::set<Key> keys;
  for (const std::size_t index : graph.incoming(queue))
    keys.insert(keys_arriving(graph.connections()[index]));
  if (keys.empty()) keys.insert({graph.vertices()[queue].ref.name});
  return keys;
}

std::set<Key> dead_letter_keys(const Graph& graph, const Connection& route) {
  return route.gives ? std::set{*route.gives} : keys_in_queue(graph, route.from);
}

}  // namespace rabbitmq_graph
