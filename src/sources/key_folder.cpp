#include "sources/key_folder.hpp"

#include <utility>

namespace rabbitmq_graph {
namespace {

/// AMQP allows no longer key, so the tree is never deeper than this, whatever a store holds.
constexpr std::size_t longest_key = 255;

bool is_numbered(std::string_view word) { return word.find_first_of("0123456789") != std::string_view::npos; }

void keep_example(KeyFolder::Words& keys, std::string_view key) {
  if (keys.size() <= KeyFolder::most_keys_of_one_shape) keys.emplace(key);
}

}  // namespace

void KeyFolder::add(std::string_view key) {
  if (!root_.next.empty()) return add_to_tree(key);
  first_keys_.emplace(key);
  if (first_keys_.size() <= most_keys_of_one_shape) return;
  for (const std::string& first : std::exchange(first_keys_, {})) add_to_tree(first);
}

void KeyFolder::add_to_tree(std::string_view key) {
  Branch* branch = &root_;
  std::size_t start = 0;
  for (std::size_t dot = 0; (dot = key.find('.', start)) < longest_key; start = dot + 1)
    branch = &follow(*branch, key.substr(start, dot - start));
  keep_example(follow(*branch, key.substr(start)).keys, key);
}

bool KeyFolder::is_id(const Branch& branch, std::string_view word) const {
  const bool has_many_values = branch.values.size() > most_values ||
                               (branch.numbered_values > most_numbered_values && is_numbered(word));
  return has_many_values && word != "*" && !meaningful_.contains(word);
}

KeyFolder::Branch& KeyFolder::follow(Branch& branch, std::string_view word) {
  if (const auto known = branch.next.find(word); known != branch.next.end()) return known->second;
  count_value(branch, word);
  return branch.next[is_id(branch, word) ? "*" : std::string(word)];
}

void KeyFolder::count_value(Branch& branch, std::string_view word) {
  if (branch.values.size() > most_values || word == "*" || meaningful_.contains(word)) return;
  if (!branch.values.emplace(word).second) return;
  if (is_numbered(word)) ++branch.numbered_values;
  if (!is_id(branch, word)) return;
  // The earlier values were ids too. Joining their branches may show that a later word is another.
  for (const std::string& value : branch.values) {
    if (!is_id(branch, value)) continue;
    if (const auto earlier = branch.next.extract(value)) merge(branch.next["*"], earlier.mapped());
  }
}

void KeyFolder::merge(Branch& into, const Branch& from) {
  for (const std::string& key : from.keys) keep_example(into.keys, key);
  for (const std::string& value : from.values) count_value(into, value);
  for (const auto& [word, branch] : from.next) merge(follow(into, word), branch);
}

void KeyFolder::collect(const Branch& branch, const std::string& beginning, std::vector<std::string>& keys) {
  for (const auto& [word, next] : branch.next) {
    if (next.keys.size() > most_keys_of_one_shape) {
      keys.push_back(beginning + word);
    } else {
      keys.insert(keys.end(), next.keys.begin(), next.keys.end());
    }
    if (!next.next.empty()) collect(next, beginning + word + ".", keys);
  }
}

std::vector<std::string> KeyFolder::keys() const {
  std::vector<std::string> all(first_keys_.begin(), first_keys_.end());
  collect(root_, "", all);
  return all;
}

}  // namespace rabbitmq_graph
