#include "rabbitmq_graph/views/grouping.hpp"

#include <fmt/format.h>
#include <algorithm>

#include "catch.hpp"

using namespace rabbitmq_graph;

namespace {

using Names = std::vector<std::string>;

Diagram queues_named(const Names& names) {
  Diagram diagram;
  for (const std::string& name : names) diagram.nodes.push_back({name, {Kind::queue, "/", name}});
  return diagram;
}

Names prefixes_of(const Names& names) {
  Names prefixes;
  for (const NodeGroup& group : groups_of(queues_named(names), GroupBy::prefix))
    prefixes.push_back(group.name);
  return prefixes;
}

}  // namespace

TEST_CASE("a prefix is the first word that tells names apart") {
  CHECK(prefixes_of({"order.a", "Order12-b", "orderPaid", "pay_a", "pay:b", "alone"}) ==
        Names{"order", "pay"});
  CHECK(prefixes_of({"com.acme.order.a", "com.acme.order.b", "com.acme.pay.a", "com.acme.pay.b"}) ==
        Names{"order", "pay"});
  CHECK(prefixes_of({"device-1", "device-2", "device-3"}) == Names{"device"});
  CHECK(prefixes_of({"注文.a", "注文.b", "1", "2", ""}) == Names{"注文"});
}

TEST_CASE("of many groups the largest stay, and no node is lost") {
  Names names;
  for (char first = 'a'; first <= 'z'; ++first) {
    for (char second = 'a'; second <= 'z'; ++second) {
      for (int i = first == 'q' ? 3 : 2; i > 0; --i)
        names.push_back(fmt::format("{}{}.{}", first, second, i));
    }
  }
  const Diagram diagram = grouped(queues_named(names), GroupBy::prefix);
  REQUIRE(diagram.nodes.size() == 40);
  CHECK(std::ranges::count_if(diagram.nodes, [](const Node& node) { return node.ref.name[0] == 'q'; }) == 26);
  std::size_t members = 0;
  for (const Node& node : diagram.nodes) members += node.members.size();
  CHECK(members == names.size());
}

TEST_CASE("edges at a group are counted, and those inside it left out") {
  Diagram diagram = queues_named({"a.1", "a.2", "b.1", "b.2", "c", "d"});
  diagram.edges = {{0, 1}, {0, 2, {}, "x"}, {1, 3, {}, "y"}, {2, 4, {}, "z"}, {4, 5}};
  std::vector<std::tuple<std::string, std::string, std::string, std::size_t>> edges;
  const Diagram result = grouped(diagram, GroupBy::prefix);
  for (const Edge& edge : result.edges)
    edges.emplace_back(result.nodes[edge.from].ref.name, result.nodes[edge.to].ref.name, edge.label,
                       edge.count);
  CHECK(edges == decltype(edges){{"c", "d", "", 0}, {"a", "b", "", 2}, {"b", "c", "z", 1}});
}
