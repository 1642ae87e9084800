#include "sources/key_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "catch.hpp"

using rabbitmq_graph::KeyFolder;

namespace {

using KeyList = std::vector<std::string>;

std::string in_letters(std::size_t number) {
  return {static_cast<char>('a' + number / 26 % 26), static_cast<char>('a' + number % 26), 'x'};
}

KeyList folded_keys(const KeyList& keys, const KeyFolder::Words& meaningful = {}) {
  KeyFolder folder(meaningful);
  for (const std::string& key : keys) folder.add(key);
  KeyList result = folder.keys();
  std::ranges::sort(result);
  return result;
}

KeyList keys_with_ids(std::size_t count) {
  KeyList keys;
  for (std::size_t i = 0; i < count; ++i) keys.push_back("order." + in_letters(i) + ".paid");
  return keys;
}

}  // namespace

TEST_CASE("a word is an id once it takes more than fifty values") {
  CHECK(folded_keys(keys_with_ids(50)) == keys_with_ids(50));
  CHECK(folded_keys(keys_with_ids(51)) == KeyList{"order.*.paid"});
}

TEST_CASE("rare keys and meaningful words are kept beside ids") {
  KeyList keys = keys_with_ids(200);
  keys.insert(keys.end(), {"order.eu.opened", "order.vip.paid", "order.closed", ""});
  CHECK(folded_keys(keys, {"vip"}) ==
        KeyList{"", "order.*.paid", "order.closed", "order.eu.opened", "order.vip.paid"});
}

TEST_CASE("each of two ids in a key is folded") {
  KeyList keys;
  for (std::size_t i = 0; i < 200; ++i)
    keys.push_back(fmt::format("{}.cart.{}", in_letters(i), in_letters(i + 7)));
  CHECK(folded_keys(keys) == KeyList{"*.cart.*"});
}

TEST_CASE("folding does not depend on the order of the keys") {
  std::mt19937 random(14);
  for (int round = 0; round < 30; ++round) {
    const std::size_t variety = 2 + random() % 70;
    const auto word = [&] {
      return random() % 2 == 0   ? "a"
             : random() % 4 == 0 ? std::to_string(random() % (variety / 2))
                                 : in_letters(random() % variety);
    };
    KeyList keys(500);
    for (std::string& key : keys) {
      key = word();
      for (auto more = random() % 3; more > 0; --more) key += "." + word();
    }
    const KeyList first = folded_keys(keys, {"abx"});
    std::ranges::shuffle(keys, random);
    REQUIRE(folded_keys(keys, {"abx"}) == first);
  }
}
