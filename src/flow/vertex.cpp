#include "rabbitmq_graph/flow/vertex.hpp"

#include "rabbitmq_graph/model/settings.hpp"

namespace rabbitmq_graph {

std::string_view routing_type(const Vertex& vertex) {
  return vertex.exchange != nullptr ? routing_type(*vertex.exchange) : std::string_view();
}

bool is_destination(const Vertex& vertex) {
  return vertex.ref.kind != Kind::exchange && vertex.presence != Presence::missing;
}

bool belongs_to_broker(const Vertex& vertex) {
  return vertex.ref.kind == Kind::exchange && is_builtin_exchange(vertex.ref.name);
}

bool is_temporary(const Vertex& vertex) {
  return (vertex.exchange != nullptr && vertex.exchange->temporary) ||
         (vertex.queue != nullptr && vertex.queue->temporary) ||
         (vertex.topic != nullptr && vertex.topic->temporary);
}

bool is_short_lived(const Vertex& vertex) {
  return is_temporary(vertex) || (vertex.queue != nullptr && vertex.queue->exclusive);
}

}  // namespace rabbitmq_graph
