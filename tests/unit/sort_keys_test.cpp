#include "rabbitmq_graph/support/sort_keys.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include <tuple>

#include "catch.hpp"

using namespace rabbitmq_graph;

TEST_CASE("sort keys order as their texts do, whatever bytes those hold") {
  const std::string letters{'\0', '\1', 'a', '\xff'};
  std::mt19937 random(1);
  const auto random_text = [&] {
    std::string text(random() % 4, ' ');
    for (char& letter : text) letter = letters[random() % letters.size()];
    return text;
  };
  std::vector<std::pair<std::string, std::string>> items(2000);
  SortKeys keys;
  for (auto& item : items) {
    item = {random_text(), random_text()};
    keys.add({item.first, item.second});
  }
  std::vector<std::size_t> expected(items.size());
  std::iota(expected.begin(), expected.end(), 0);
  std::stable_sort(expected.begin(), expected.end(),
                   [&](std::size_t a, std::size_t b) { return items[a] < items[b]; });
  REQUIRE(keys.order() == expected);
  const auto last_first = [&](std::size_t a, std::size_t b) {
    return std::tie(items[a], b) < std::tie(items[b], a);
  };
  std::sort(expected.begin(), expected.end(), last_first);
  REQUIRE(keys.order(std::greater()) == expected);
}
