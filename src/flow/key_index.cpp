#include "rabbitmq_graph/flow/key_index.hpp"

#include <algorithm>

#include "rabbitmq_graph/model/routing_key.hpp"

namespace rabbitmq_graph {
namespace {

bool is_wildcard(std::string_view word) { return word == "*" || word == "#"; }

using List = std::vector<std::size_t>;

const List& under(std::string_view word, const std::unordered_map<std::string_view, List>& lists) {
  static const List none;
  const auto found = lists.find(word);
  return found == lists.end() ? none : found->second;
}

std::size_t total_size(const std::vector<const List*>& lists) {
  std::size_t total = 0;
  for (const List* list : lists) total += list->size();
  return total;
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
  patterns_.push_back(connection);
  auto words = topic_words(key);
  for (std::vector<ByWord>& by_place : patterns_by_place_) {
    for (std::size_t place = 0; place < words.size() && (place == 0 || words[place - 1] != "#"); ++place) {
      if (place == by_place.size()) by_place.emplace_back();
      by_place[place][words[place]].push_back(connection);
    }
    std::ranges::reverse(words);
  }
  Bucket* shortest = nullptr;
  for (const std::string_view word : words) {
    if (is_wildcard(word)) continue;
    Bucket& list = patterns_by_word_[word];
    if (shortest == nullptr || list.size() < shortest->size()) shortest = &list;
  }
  (shortest != nullptr ? *shortest : patterns_by_word_["#"]).push_back(connection);
}

std::vector<std::size_t> KeyIndex::candidates(std::span<const Key> keys) const {
  Bucket result;
  for (const Key& key : keys) {
    for (const Bucket* list : lists_for(key)) result.insert(result.end(), list->begin(), list->end());
  }
  std::sort(result.begin(), result.end());
  result.erase(std::unique(result.begin(), result.end()), result.end());
  return result;
}

KeyIndex::Lists KeyIndex::lists_for(const Key& key) const {
  if (key.is_pattern) {
    Lists lists = patterns_like(key.text);
    lists.push_back(literals_like(key.text));
    return lists;
  }
  Lists lists{&under(key.text, literals_by_key_), &under("#", patterns_by_word_)};
  for (const std::string_view word : topic_words(key.text)) lists.push_back(&under(word, patterns_by_word_));
  return lists;
}

const KeyIndex::Bucket* KeyIndex::literals_like(std::string_view pattern) const {
  const Bucket* shortest = &literals_;
  for (const std::string_view word : topic_words(pattern)) {
    if (is_wildcard(word)) continue;
    const Bucket& with_word = under(word, literals_by_word_);
    if (with_word.size() < shortest->size()) shortest = &with_word;
  }
  return shortest;
}

/// Where one pattern has a word, another that overlaps it has that word or `*`, or has had a `#`. The place
/// that leaves fewest decides.
KeyIndex::Lists KeyIndex::patterns_like(std::string_view pattern) const {
  Lists fewest{&patterns_};
  auto words = topic_words(pattern);
  for (const std::vector<ByWord>& by_place : patterns_by_place_) {
    Lists past_hash;
    for (std::size_t place = 0; place < std::min(words.size(), by_place.size()) && words[place] != "#";
         ++place) {
      past_hash.push_back(&under("#", by_place[place]));
      if (words[place] == "*") continue;
      auto lists = past_hash;
      lists.insert(lists.end(), {&under("*", by_place[place]), &under(words[place], by_place[place])});
      if (total_size(lists) < total_size(fewest)) fewest = std::move(lists);
    }
    std::ranges::reverse(words);
  }
  return fewest;
}

}  // namespace rabbitmq_graph
