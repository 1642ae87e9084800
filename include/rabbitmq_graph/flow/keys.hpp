#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rabbitmq_graph/flow/graph.hpp"

namespace rabbitmq_graph {

/// A message's routing key, or a topic pattern for all the keys that it might have.
struct Key {
  std::string text;
  bool is_pattern = false;
  auto operator<=>(const Key&) const = default;

  static Key any() { return {"#", true}; }
};

/// Whether some key is both.
bool overlap(const Key& a, const Key& b);

/// Whether a key may decide where a message goes from this exchange.
bool picks_by_key(const Vertex& exchange);

Key bound_keys(KeyUse use, const std::string& binding_key);

/// The keys that a connection lets through or stamps on messages.
Key keys_of(const Connection& connection);

/// Those of `keys` that can travel along the connection; nothing if none can.
std::optional<Key> keys_along(const Connection& connection, const Key& keys);

/// Whether the connection gives each message a new key.
bool stamps_key(const Connection& connection);

}  // namespace rabbitmq_graph
