#include "rabbitmq_graph/support/pattern_set.hpp"

#include <random>

#include "catch.hpp"
#include "rabbitmq_graph/error.hpp"

using namespace rabbitmq_graph;

namespace {

std::string random_text(std::mt19937& random, const std::vector<std::string>& pieces) {
  std::string text;
  for (auto count = random() % 6; count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

}  // namespace

TEST_CASE("the candidates of a set include every pattern that matches") {
  const std::vector<std::string> syntax{"a",    "b",     "a",    "b",    ".",   "\\.", "\\\\",
                                        "?",    "*",     "+",    "{0}",  "|",   "$",   "\\w",
                                        "[ab]", "(a|b)", "(?i)", "(?#)", "\\E", "\\Q", "-"};
  std::mt19937 random(1);
  std::vector<Pattern> patterns;
  PatternSet set;
  while (patterns.size() < 3000) {
    try {
      set.add(patterns.emplace_back((random() % 8 == 0 ? "" : "^") + random_text(random, syntax)));
    } catch (const Error&) {
      continue;  // Not every jumble is a pattern.
    }
  }
  for (int round = 0; round < 200; ++round) {
    const std::string name = random_text(random, {"a", "b", "A", ".", "\\", "-"});
    std::vector<std::size_t> expected;
    for (std::size_t i = 0; i < patterns.size(); ++i) {
      if (patterns[i].matches(name)) expected.push_back(i);
    }
    CAPTURE(name);
    auto found = set.candidates(name);
    REQUIRE(found.size() < patterns.size());
    std::erase_if(found, [&](std::size_t number) { return !set[number].matches(name); });
    REQUIRE(found == expected);
  }
}
