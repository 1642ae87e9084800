#include "rabbitmq_graph/flow/keys.hpp"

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

bool picks_by_key(const Vertex& exchange) { return key_use(routing_type(exchange)) != KeyUse::none; }

Key bound_keys(KeyUse use, const std::string& binding_key) {
  if (use == KeyUse::none) return Key::any();
  return use == KeyUse::literal ? Key{binding_key} : topic_keys(binding_key);
}

Key keys_of(const Connection& connection) {
  if (!connection.routing_key) return Key::any();
  if (connection.kind == ConnectionKind::binding) {
    return bound_keys(connection.key_use, *connection.routing_key);
  }
  // A tap writes `*` for the ids in a publisher's keys.
  return connection.publisher != nullptr ? topic_keys(*connection.routing_key) : Key{*connection.routing_key};
}

std::optional<Key> keys_along(const Connection& connection, const Key& keys) {
  Key own = keys_of(connection);
  if (!overlap(keys, own)) return std::nullopt;
  if (!own.is_pattern) return own;
  return keys.is_pattern ? topic_keys(narrower_topic(keys.text, own.text)) : keys;
}

bool stamps_key(const Connection& connection) {
  return connection.kind != ConnectionKind::binding && connection.routing_key.has_value();
}

}  // namespace rabbitmq_graph
