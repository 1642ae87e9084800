#include "rabbitmq_graph/analysis/keys.hpp"

#include "rabbitmq_graph/model/routing_key.hpp"

namespace rabbitmq_graph {
namespace {

Key topic_keys(std::string text) {
  const bool is_pattern = has_wildcard(text);
  return {std::move(text), is_pattern};
}

}  // namespace

bool overlap(const Key& a, const Key& b) {
  if (a.is_pattern && b.is_pattern) return topics_overlap(a.text, b.text);
  if (a.is_pattern) return topic_matches(a.text, b.text);
  return b.is_pattern ? topic_matches(b.text, a.text) : a.text == b.text;
}

bool picks_by_key(const Vertex& exchange) { return bound_keys(routing_type(exchange), "") != Key::any(); }

Key bound_keys(std::string_view exchange_type, const std::string& binding_key) {
  if (exchange_type == "direct" || exchange_type == "x-lvc") return {binding_key};
  return exchange_type == "topic" || exchange_type.empty() ? topic_keys(binding_key) : Key::any();
}

Key keys_of(const Graph& graph, const Connection& connection) {
  if (!connection.routing_key) return Key::any();
  if (connection.kind == ConnectionKind::binding) {
    return bound_keys(routing_type(graph.vertices()[connection.from]), *connection.routing_key);
  }
  // A tap writes `*` for the ids in a publisher's keys.
  return connection.publisher != nullptr ? topic_keys(*connection.routing_key) : Key{*connection.routing_key};
}

std::optional<Key> keys_along(const Graph& graph, const Connection& connection, const Key& keys) {
  Key own = keys_of(graph, connection);
  if (!overlap(keys, own)) return std::nullopt;
  if (!own.is_pattern) return own;
  return keys.is_pattern ? topic_keys(narrower_topic(keys.text, own.text)) : keys;
}

}  // namespace rabbitmq_graph
