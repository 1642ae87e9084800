#include "catch.hpp"
#include "rabbitmq_graph/views/view.hpp"
#include "topologies.hpp"

using namespace rabbitmq_graph;

TEST_CASE("what a stopped node hides is not drawn as having no binding") {
  Topology topology = TopologyBuilder().exchange("x").queue("far").queue("near").resolved();
  const auto unbound = [&] {
    std::vector<std::string> names;
    for (const Node& node : flow_view(Graph(topology)).nodes) {
      if (node.unbound) names.push_back(node.ref.name);
    }
    return names;
  };
  CHECK(unbound() == std::vector<std::string>{"x", "far", "near"});
  topology.down_nodes = {"rabbit@far"};
  topology.queues.front().down = true;
  CHECK(unbound() == std::vector<std::string>{"near"});
}
