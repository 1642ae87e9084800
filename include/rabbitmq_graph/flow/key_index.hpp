#pragma once

#include <array>
#include <cstddef>
#include <deque>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "rabbitmq_graph/flow/keys.hpp"

namespace rabbitmq_graph {

/// Narrows the connections at an exchange to those worth trying, so that a search with a key for each of many
/// queues does not try every connection each time.
class KeyIndex {
 public:
  void add(std::size_t connection, Key keys);

  /// Includes every connection whose keys overlap one of these; in rising order.
  std::vector<std::size_t> candidates(std::span<const Key> keys) const;

 private:
  using Bucket = std::vector<std::size_t>;  ///< Of connections, by number.
  using ByWord = std::unordered_map<std::string_view, Bucket>;
  using Lists = std::vector<const Bucket*>;

  Lists lists_for(const Key& key) const;
  const Bucket* literals_like(std::string_view pattern) const;
  Lists patterns_like(std::string_view pattern) const;

  std::deque<Key> keys_;  ///< The text that the tables below refer to.
  Bucket literals_;
  ByWord literals_by_key_;
  ByWord literals_by_word_;
  ByWord patterns_by_word_;  ///< Each under one of its words, or under `#` if all are wildcards.
  Bucket patterns_;
  /// Under each of its words up to the first `#`, that too: counted from the front, and from the back.
  std::array<std::vector<ByWord>, 2> patterns_by_place_;
};

}  // namespace rabbitmq_graph
