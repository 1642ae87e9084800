#include "rabbitmq_graph/flow/dead_letters.hpp"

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

std::set<Key> dead_letter_keys(const Graph& graph, const Connection& route) {
  if (route.routing_key) return {Key{*route.routing_key}};
  std::set<Key> keys;
  for (const std::size_t index : graph.incoming(route.from)) {
    const Connection& connection = graph.connections()[index];
    if (connection.binding != nullptr) keys.insert(keys_of(connection));
  }
  if (keys.empty()) keys.insert({graph.vertices()[route.from].ref.name});
  return keys;
}

}  // namespace rabbitmq_graph
