#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rabbitmq_graph {

/// A routing key read as `from_app.entity.actions`.
struct KeyParts {
  std::string from_app;  ///< Empty when the first word is missing or a wildcard.
  std::string entity;
  std::vector<std::string> actions;
};

KeyParts split_routing_key(std::string_view key);

/// The words of a key as a topic exchange counts them: none for the empty key, and empty words are kept.
std::vector<std::string_view> topic_words(std::string_view key);

/// Whether a word of the key is `*` or `#`.
bool has_wildcard(std::string_view key);

/// Whether a topic binding takes a message with that key. Time is at most the product of the word counts.
bool topic_matches(std::string_view pattern, std::string_view key);

/// Whether some key passes both topic patterns.
bool topics_overlap(std::string_view a, std::string_view b);

/// Whether every key that passes `narrow` is sure to pass `wide`.
bool topic_covers(std::string_view wide, std::string_view narrow);

/// What a key that passes both overlapping patterns looks like, as far as their leading words tell.
std::string narrower_topic(std::string_view a, std::string_view b);

}  // namespace rabbitmq_graph
