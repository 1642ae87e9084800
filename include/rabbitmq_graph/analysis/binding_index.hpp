#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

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

/// The text with which all of these keys start.
std::string_view fixed_start(std::string_view text, bool is_pattern);

/// Narrows an exchange's bindings to those worth trying, so that a search with a key for each of many queues
/// does not try every binding each time.
class BindingIndex {
 public:
  /// The text must outlive the index.
  void add(std::size_t binding, std::string_view key, bool is_pattern);

  /// Includes every binding that overlaps the key; in no order, and perhaps more than once.
  std::vector<std::size_t> candidates(const Key& key) const;

 private:
  using Bindings = std::vector<std::size_t>;
  using ByWord = std::unordered_map<std::string_view, Bindings>;

  void add_literals_like(std::string_view pattern, Bindings& result) const;
  void add_patterns_like(std::string_view pattern, Bindings& result) const;

  Bindings literals_;
  ByWord literals_by_key_;
  ByWord literals_by_word_;
  ByWord patterns_by_word_;  ///< Each under one of its words, or under `#` if all are wildcards.
  std::map<std::string_view, Bindings> patterns_by_start_;
};

}  // namespace rabbitmq_graph
