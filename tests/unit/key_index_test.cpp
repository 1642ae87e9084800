#include "rabbitmq_graph/flow/key_index.hpp"

#include <algorithm>
#include <random>

#include "catch.hpp"
#include "rabbitmq_graph/model/routing_key.hpp"
#include "rabbitmq_graph/support/text.hpp"

using namespace rabbitmq_graph;

namespace {

/// One in four keys with a wildcard is literal, as on a direct exchange.
Key random_key(std::mt19937& random) {
  const std::vector<std::string> vocabulary{"a", "ab", "b", "a#", "", "*", "#"};
  std::vector<std::string> words(random() % 5);
  for (std::string& word : words) word = vocabulary[random() % vocabulary.size()];
  const std::string text = join(words, ".");
  return {text, has_wildcard(text) && random() % 4 != 0};
}

}  // namespace

TEST_CASE("the index offers every binding that overlaps a key") {
  std::mt19937 random(1);
  std::vector<Key> bindings(300);
  KeyIndex index;
  for (std::size_t i = 0; i < bindings.size(); ++i) {
    bindings[i] = random_key(random);
    index.add(i, bindings[i]);
  }
  for (int round = 0; round < 300; ++round) {
    const Key key = random_key(random);
    const auto candidates = index.candidates({&key, 1});
    for (std::size_t i = 0; i < bindings.size(); ++i) {
      if (!overlap(bindings[i], key)) continue;
      CAPTURE(key.text, bindings[i].text);
      REQUIRE(std::count(candidates.begin(), candidates.end(), i) > 0);
    }
  }
}

TEST_CASE("the index leaves out other services' bindings") {
  KeyIndex index;
  index.add(0, {"app.billing.#", true});
  index.add(1, {"app.mail.#", true});
  index.add(4, {"*.stock.#", true});
  index.add(2, {"app.billing.failed", false});
  index.add(3, {"app.mail.failed", false});
  CHECK(index.candidates(std::vector<Key>{{"app.billing.*", true}}) == std::vector<std::size_t>{0, 2});
  CHECK(index.candidates(std::vector<Key>{{"*.mail.sent.#", true}}) == std::vector<std::size_t>{1});
  CHECK(index.candidates(std::vector<Key>{{"other.mail.failed"}}) == std::vector<std::size_t>{1});
}
