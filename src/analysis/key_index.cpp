#include "rabbitmq_graph/analysis/key_index.hpp"

#include <algorithm>

#include "rabbitmq_graph/model/routing_key.hpp"

namespace rabbitmq_graph {
namespace {

bool is_wildcard(std::string_view word) { return word == "*" || word == "#"; }

template <typename Map>
void append(const Map& lists, std::string_view name, std::vector<std::size_t>& result) {
  const auto found = lists.find(name);
  if (found != lists.end()) result.insert(result.end(), found->second.begin(), found->second.end());
}

}  // namespace

void KeyIndex::add(std::size_t connection, Key keys) {
  const std::string_view key = keys_.emplace_back(std::move(keys)).text;
  if (!keys_.back().is_pattern) {
    literals_.push_back(connection);
    literals_by_key_[key].push_back(connection);
    for (const std::string_view word : topic_words(key)) literals_by_word_[word].push_back(connection);
    return;
  }
  patterns_by_start_[fixed_start(keys_.back())].push_back(connection);
  Connections* shortest = nullptr;
  for (const std::string_view word : topic_words(key)) {
    if (is_wildcard(word)) continue;
    Connections& list = patterns_by_word_[word];
    if (shortest == nullptr || list.size() < shortest->size()) shortest = &list;
  }
  (shortest != nullptr ? *shortest : patterns_by_word_["#"]).push_back(connection);
}

std::vector<std::size_t> KeyIndex::candidates(std::span<const Key> keys) const {
  Connections result;
  for (const Key& key : keys) {
    if (key.is_pattern) {
      add_literals_like(key.text, result);
      add_patterns_like(key, result);
    } else {
      append(literals_by_key_, key.text, result);
      append(patterns_by_word_, "#", result);
      for (const std::string_view word : topic_words(key.text)) append(patterns_by_word_, word, result);
    }
  }
  std::sort(result.begin(), result.end());
  result.erase(std::unique(result.begin(), result.end()), result.end());
  return result;
}

void KeyIndex::add_literals_like(std::string_view pattern, Connections& result) const {
  const Connections* shortest = &literals_;
  for (const std::string_view word : topic_words(pattern)) {
    if (is_wildcard(word)) continue;
    const auto found = literals_by_word_.find(word);
    if (found == literals_by_word_.end()) return;
    if (found->second.size() < shortest->size()) shortest = &found->second;
  }
  result.insert(result.end(), shortest->begin(), shortest->end());
}

/// Of two patterns that overlap, one's fixed start begins the other's.
void KeyIndex::add_patterns_like(const Key& pattern, Connections& result) const {
  const std::string_view start = fixed_start(pattern);
  for (std::size_t length = 0; length < start.size(); ++length) {
    append(patterns_by_start_, start.substr(0, length), result);
  }
  for (auto entry = patterns_by_start_.lower_bound(start);
       entry != patterns_by_start_.end() && entry->first.starts_with(start); ++entry) {
    result.insert(result.end(), entry->second.begin(), entry->second.end());
  }
}

}  // namespace rabbitmq_graph
