#include "flow/key_rules.hpp"

namespace rabbitmq_graph {

Key keys_taken(const Connection& connection, const Vertex& from) {
  // A shovel reads an exchange through a queue that it binds itself.
  const bool is_shovel = connection.kind == ConnectionKind::shovel && from.ref.kind == Kind::exchange;
  // So does an application whose contract names only the exchange and the key.
  const Value* wanted = connection.kind == ConnectionKind::consumes && connection.link != nullptr
                            ? find_value(connection.link->settings, "routing-key")
                            : nullptr;
  if (connection.binding == nullptr && wanted == nullptr && !is_shovel) return Key::any();
  std::string key = wanted != nullptr ? wanted->text
                    : is_shovel       ? shovel_source(connection.link->settings).key.value_or("")
                                      : connection.binding->routing_key;

  const std::string_view type = routing_type(from);
  if (type == "direct" || type == "x-lvc") return {std::move(key)};
  // An exchange whose type the source does not tell is taken for a topic exchange.
  return type == "topic" || type.empty() ? Key::topic(std::move(key)) : Key::any();
}

std::optional<Key> keys_given(const Connection& connection, const Vertex& from, const Vertex& to) {
  if (connection.binding != nullptr) return std::nullopt;
  const bool publishes = connection.kind == ConnectionKind::publishes;
  // Clients and shovels reach a queue through the default exchange, by its name.
  if (to.ref.kind == Kind::queue && (publishes || connection.kind == ConnectionKind::shovel))
    return Key{to.ref.name};
  // A tap, and a contract, write `*` for the ids in a key.
  if (connection.routing_key)
    return publishes ? Key::topic(*connection.routing_key) : Key{*connection.routing_key};
  // An application sends what it likes, whatever it received.
  return is_outside(from) ? std::optional(Key::any()) : std::nullopt;
}

}  // namespace rabbitmq_graph
