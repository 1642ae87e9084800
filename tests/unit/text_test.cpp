#include "rabbitmq_graph/support/text.hpp"

#include "catch.hpp"
#include "rabbitmq_graph/support/pattern.hpp"

using namespace rabbitmq_graph;

TEST_CASE("visible text has stand-ins for what would not show") {
  CHECK(visible("a\nb\x1b\x7f") == "a\u240Ab\u241B\u2421");
  CHECK(visible("注文 🐇") == "注文 🐇");
  CHECK(visible("\xC3(\xED\xA0\x80") == "\uFFFD(\uFFFD");
  CHECK(visible("a\xC2\x9Bz") == "a\u2039U+009B\u203Az");
}

TEST_CASE("a suggestion is made only when a name is close") {
  const std::vector<std::string> names{"orders", "payments.failed"};
  CHECK(did_you_mean("ordres", names) == "; did you mean \"orders\"?");
  CHECK(did_you_mean("PAYMENTS", names) == "; did you mean \"payments.failed\"?");
  CHECK(did_you_mean("mien", {"in", "mine"}) == "; did you mean \"mine\"?");
  CHECK(did_you_mean("inventory", names).empty());
}

TEST_CASE("a bad or runaway pattern is an error") {
  CHECK_THROWS_WITH(Pattern("a(b"), has_text("at character 4"));
  CHECK_THROWS_WITH(Pattern("^(a+)+$").matches(std::string(60, 'a') + "b"), has_text("runs away"));
  CHECK(Pattern("a").replace("aaaa", "long") == "longlonglonglong");
}
