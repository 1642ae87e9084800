#include "rabbitmq_graph/model/routing_key.hpp"

#include <algorithm>

#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

using Words = std::vector<std::string_view>;

/// Most pairs of keys part ways at a leading word, which shows without splitting them.
bool differ_early(std::string_view a, std::string_view b) {
  for (std::size_t i = 0; i < a.size() && i < b.size(); ++i) {
    if (a[i] == '*' || a[i] == '#' || b[i] == '*' || b[i] == '#') return false;
    if (a[i] != b[i]) return true;
  }
  return false;
}

/// How `line_up` reads the wildcards of its second list.
enum class Wildcards {
  literal,  ///< As plain words of a key.
  any,      ///< Any one key that they stand for will do.
  all,      ///< Every key that they stand for must pass, so only a `#` can take a `#`.
};

/// Walks both word lists side by side. `reached[j]` says that the words of `a` so far can line up with the
/// first j words of `b`.
bool line_up(const Words& a, const Words& b, Wildcards wildcards) {
  const bool b_is_pattern = wildcards == Wildcards::any;
  std::vector<char> reached(b.size() + 1);
  std::vector<char> next(b.size() + 1);
  reached[0] = 1;
  for (std::size_t i = 0;; ++i) {
    const bool a_any = i < a.size() && a[i] == "#";
    const auto b_any = [&](std::size_t j) { return b_is_pattern && j < b.size() && b[j] == "#"; };
    for (std::size_t j = 0; j < b.size(); ++j) {
      if (reached[j] != 0 && (a_any || b_any(j))) reached[j + 1] = 1;
    }
    if (i == a.size()) return reached.back() != 0;
    std::ranges::fill(next, 0);
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (reached[j] == 0) continue;
      if (a_any || b_any(j)) {
        next[j] = 1;
      } else if (j < b.size() && (wildcards != Wildcards::all || b[j] != "#") &&
                 (a[i] == b[j] || a[i] == "*" || (b_is_pattern && b[j] == "*"))) {
        next[j + 1] = 1;
      }
    }
    reached.swap(next);
  }
}

}  // namespace

KeyParts split_routing_key(std::string_view key) {
  Words words = split(key, '.');
  while (!words.empty() && words.back().empty()) words.pop_back();  // As the gem's split does.
  KeyParts parts;
  // After a leading `#` no word has a known position.
  if (words.empty() || words[0] == "#") return parts;
  if (words[0] != "*") parts.from_app = words[0];
  if (words.size() > 1) parts.entity = words[1];
  if (words.size() > 2) parts.actions.assign(words.begin() + 2, words.end());
  return parts;
}

std::vector<std::string_view> topic_words(std::string_view key) {
  return key.empty() ? Words{} : split(key, '.');
}

bool has_wildcard(std::string_view key) {
  for (std::size_t i = 0; i < key.size(); ++i) {
    const bool alone = (i == 0 || key[i - 1] == '.') && (i + 1 == key.size() || key[i + 1] == '.');
    if (alone && (key[i] == '*' || key[i] == '#')) return true;
  }
  return false;
}

bool topic_matches(std::string_view pattern, std::string_view key) {
  if (pattern == key || pattern == "#") return true;
  return !differ_early(pattern, key) && has_wildcard(pattern) &&
         line_up(topic_words(pattern), topic_words(key), Wildcards::literal);
}

bool topics_overlap(std::string_view a, std::string_view b) {
  if (a == b || a == "#" || b == "#") return true;
  return !differ_early(a, b) && (has_wildcard(a) || has_wildcard(b)) &&
         line_up(topic_words(a), topic_words(b), Wildcards::any);
}

bool topic_covers(std::string_view wide, std::string_view narrow) {
  if (wide == narrow || wide == "#") return true;
  return !differ_early(wide, narrow) && line_up(topic_words(wide), topic_words(narrow), Wildcards::all);
}

std::string narrower_topic(std::string_view a, std::string_view b) {
  if (a == "#" || !has_wildcard(b)) return std::string(b);
  if (b == "#" || !has_wildcard(a)) return std::string(a);
  const Words left = topic_words(a);
  const Words right = topic_words(b);
  std::vector<std::string> words;
  std::size_t i = 0;
  for (; i < left.size() && i < right.size() && left[i] != "#" && right[i] != "#"; ++i) {
    words.emplace_back(left[i] == "*" ? right[i] : left[i]);
  }
  if (i < left.size() && i < right.size()) {
    const bool left_tells_more = left[i] != "#" || (right[i] == "#" && left.size() > right.size());
    const Words& rest = left_tells_more ? left : right;
    words.insert(words.end(), rest.begin() + static_cast<std::ptrdiff_t>(i), rest.end());
  }
  return join(words, ".");
}

}  // namespace rabbitmq_graph
