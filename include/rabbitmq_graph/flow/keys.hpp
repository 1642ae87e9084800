#pragma once

#include <optional>
#include <string>

namespace rabbitmq_graph {

/// A message's routing key, or a topic pattern for all the keys that it might have.
struct Key {
  std::string text;
  bool is_pattern = false;
  auto operator<=>(const Key&) const = default;

  static Key any() { return {"#", true}; }
  /// The keys that a topic binding with this text takes.
  static Key topic(std::string text);
};

/// Whether some key is both.
bool overlap(const Key& a, const Key& b);

/// Whether all of `narrow` are among `wide`.
bool covers(const Key& wide, const Key& narrow);

/// The keys that are both, or somewhat more where no one pattern says just that. Nothing if there are none.
std::optional<Key> common_keys(const Key& a, const Key& b);

}  // namespace rabbitmq_graph
