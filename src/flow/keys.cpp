#include "rabbitmq_graph/flow/keys.hpp"

#include "rabbitmq_graph/model/routing_key.hpp"

namespace rabbitmq_graph {

Key Key::topic(std::string text) {
  const bool is_pattern = has_wildcard(text);
  return {std::move(text), is_pattern};
}

bool overlap(const Key& a, const Key& b) {
  if (a.is_pattern && b.is_pattern) return topics_overlap(a.text, b.text);
  if (a.is_pattern) return topic_matches(a.text, b.text);
  return b.is_pattern ? topic_matches(b.text, a.text) : a.text == b.text;
}

bool covers(const Key& wide, const Key& narrow) {
  return narrow.is_pattern ? wide.is_pattern && topic_covers(wide.text, narrow.text) : overlap(wide, narrow);
}

std::optional<Key> common_keys(const Key& a, const Key& b) {
  if (!overlap(a, b)) return std::nullopt;
  if (!a.is_pattern || !b.is_pattern) return a.is_pattern ? b : a;
  return Key::topic(narrower_topic(a.text, b.text));
}

}  // namespace rabbitmq_graph
