#include "rabbitmq_graph/model/routing_key.hpp"

#include <algorithm>
#include <random>
#include <span>

#include "catch.hpp"
#include "rabbitmq_graph/support/text.hpp"

using namespace rabbitmq_graph;

namespace {

using Words = std::span<const std::string_view>;

bool matches_by_definition(Words pattern, Words key) {
  if (pattern.empty()) return key.empty();
  if (pattern[0] == "#") {
    return matches_by_definition(pattern.subspan(1), key) ||
           (!key.empty() && matches_by_definition(pattern, key.subspan(1)));
  }
  return !key.empty() && (pattern[0] == "*" || pattern[0] == key[0]) &&
         matches_by_definition(pattern.subspan(1), key.subspan(1));
}

std::vector<std::string> all_keys(std::size_t most_words) {
  std::vector<std::string> keys{"", "a", "b"};
  for (std::size_t i = 1; topic_words(keys[i]).size() < most_words; ++i) {
    for (const char* word : {".a", ".b"}) keys.push_back(keys[i] + word);
  }
  return keys;
}

}  // namespace

TEST_CASE("a key splits as the gem splits it") {
  const KeyParts parts = split_routing_key("splitter.experiment.something.assigned");
  CHECK(parts.from_app == "splitter");
  CHECK(parts.entity == "experiment");
  CHECK(parts.actions == std::vector<std::string>{"something", "assigned"});
  CHECK(split_routing_key("a.b..").actions.empty());
  CHECK(split_routing_key("*.sale.done").from_app.empty());
  CHECK(split_routing_key("*.sale.done").entity == "sale");
  CHECK(split_routing_key("#.sale.done").entity.empty());
}

TEST_CASE("matching, overlap and narrowing agree with their definitions") {
  std::mt19937 random(7);
  const auto random_pattern = [&] {
    std::vector<std::string> words(random() % 4);
    for (auto& word : words) word = std::string(1, "ab*#"[random() % 4]);
    return join(words, ".");
  };
  const auto keys = all_keys(6);
  for (int round = 0; round < 300; ++round) {
    const std::string a = random_pattern();
    const std::string b = random_pattern();
    INFO(a << " and " << b);
    bool any_passes_both = false;
    for (const auto& key : keys) {
      REQUIRE(topic_matches(a, key) == matches_by_definition(topic_words(a), topic_words(key)));
      if (!topic_matches(a, key) || !topic_matches(b, key)) continue;
      any_passes_both = true;
      REQUIRE(topic_matches(narrower_topic(a, b), key));
    }
    REQUIRE(topics_overlap(a, b) == any_passes_both);
  }
}

TEST_CASE("many hashes do not blow up") {
  const std::string key = join(std::vector<std::string>(120, "a"), ".");
  CHECK(!topic_matches(join(std::vector<std::string>(60, "#.a"), ".") + ".b", key));
}
