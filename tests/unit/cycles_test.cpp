#include "rabbitmq_graph/support/cycles.hpp"

#include <random>
#include <set>

#include "catch.hpp"

using namespace rabbitmq_graph;

namespace {

bool returns_to_itself(std::size_t node, const std::vector<Cycles::Arc>& arcs) {
  std::set<std::size_t> reached;
  for (std::size_t round = 0; round < arcs.size(); ++round) {
    for (const auto& [from, to] : arcs) {
      if (from == node || reached.contains(from)) reached.insert(to);
    }
  }
  return reached.contains(node);
}

}  // namespace

TEST_CASE("a node gets a simple cycle just if it can return to itself") {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const std::size_t count = 1 + random() % 12;
    std::vector<Cycles::Arc> arcs(random() % (2 * count));
    for (auto& arc : arcs) arc = {random() % count, random() % count};
    const Cycles cycles(count, arcs);
    for (std::size_t node = 0; node < count; ++node) {
      CAPTURE(round, node);
      const auto way = cycles.through(node);
      REQUIRE(way.empty() != returns_to_itself(node, arcs));
      std::set<std::size_t> passed;
      std::size_t at = node;
      for (const std::size_t arc : way) {
        REQUIRE(arcs[arc].from == at);
        at = arcs[arc].to;
        REQUIRE(passed.insert(at).second);
      }
      REQUIRE(at == node);
    }
  }
}
