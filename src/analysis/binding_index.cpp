#include "rabbitmq_graph/analysis/binding_index.hpp"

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

bool overlap(const Key& a, const Key& b) {
  if (a.is_pattern && b.is_pattern) return topics_overlap(a.text, b.text);
  if (a.is_pattern) return topic_matches(a.text, b.text);
  return b.is_pattern ? topic_matches(b.text, a.text) : a.text == b.text;
}

std::string_view fixed_start(std::string_view text, bool is_pattern) {
  const std::size_t wildcard = is_pattern ? text.find_first_of("*#") : std::string_view::npos;
  // A `#` that stands for no word takes the dot before it along.
  return wildcard == std::string_view::npos ? text : text.substr(0, wildcard == 0 ? 0 : wildcard - 1);
}

void BindingIndex::add(std::size_t binding, std::string_view key, bool is_pattern) {
  if (!is_pattern) {
    literals_.push_back(binding);
    literals_by_key_[key].push_back(binding);
    for (const std::string_view word : topic_words(key)) literals_by_word_[word].push_back(binding);
    return;
  }
  patterns_by_start_[fixed_start(key, true)].push_back(binding);
  Bindings* shortest = nullptr;
  for (const std::string_view word : topic_words(key)) {
    if (is_wildcard(word)) continue;
    Bindings& list = patterns_by_word_[word];
    if (shortest == nullptr || list.size() < shortest->size()) shortest = &list;
  }
  (shortest != nullptr ? *shortest : patterns_by_word_["#"]).push_back(binding);
}

std::vector<std::size_t> BindingIndex::candidates(const Key& key) const {
  Bindings result;
  if (key.is_pattern) {
    add_literals_like(key.text, result);
    add_patterns_like(key.text, result);
  } else {
    append(literals_by_key_, key.text, result);
    append(patterns_by_word_, "#", result);
    for (const std::string_view word : topic_words(key.text)) append(patterns_by_word_, word, result);
  }
  return result;
}

void BindingIndex::add_literals_like(std::string_view pattern, Bindings& result) const {
  const Bindings* shortest = &literals_;
  for (const std::string_view word : topic_words(pattern)) {
    if (is_wildcard(word)) continue;
    const auto found = literals_by_word_.find(word);
    if (found == literals_by_word_.end()) return;
    if (found->second.size() < shortest->size()) shortest = &found->second;
  }
  result.insert(result.end(), shortest->begin(), shortest->end());
}

/// Of two patterns that overlap, one's fixed start begins the other's.
void BindingIndex::add_patterns_like(std::string_view pattern, Bindings& result) const {
  const std::string_view start = fixed_start(pattern, true);
  for (std::size_t length = 0; length < start.size(); ++length) {
    append(patterns_by_start_, start.substr(0, length), result);
  }
  for (auto entry = patterns_by_start_.lower_bound(start);
       entry != patterns_by_start_.end() && entry->first.starts_with(start); ++entry) {
    result.insert(result.end(), entry->second.begin(), entry->second.end());
  }
}

}  // namespace rabbitmq_graph
