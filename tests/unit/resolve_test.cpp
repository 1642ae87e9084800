#include "rabbitmq_graph/model/resolve.hpp"

#include "catch.hpp"
#include "rabbitmq_graph/model/merge.hpp"
#include "rabbitmq_graph/model/settings.hpp"
#include "topologies.hpp"

using namespace rabbitmq_graph;

namespace {

std::string in_effect(const TopologyBuilder& builder, const char* key) {
  const Topology topology = builder.resolved();
  const Value* value = queue_setting(topology, topology.queues.front(), key);
  return value == nullptr ? "none" : value->text;
}

}  // namespace

TEST_CASE("a policy with a key that the queue's type lacks is skipped whole") {
  const Topology topology =
      TopologyBuilder()
          .queue("classic")
          .queue("quorum", {}, "quorum")
          .policy("first", {{"dead-letter-exchange", {"dlx"}}, {"delivery-limit", number(5)}}, 1)
          .policy("second", {{"max-length", number(9)}})
          .resolved();
  CHECK(topology.find_queue("/", "classic")->policy == "second");
  CHECK(topology.find_queue("/", "quorum")->policy == "first");
}

TEST_CASE("of argument, policy and operator policy the strictest limit holds") {
  const auto ttl = [](int argument, int policy, int cap) {
    return in_effect(TopologyBuilder()
                         .queue("q", {{"x-message-ttl", number(argument)}})
                         .policy("p", {{"message-ttl", number(policy)}})
                         .operator_policy("o", {{"message-ttl", number(cap)}}),
                     "message-ttl");
  };
  CHECK(ttl(9, 20, 100) == "9");
  CHECK(ttl(100, 9, 20) == "9");
  CHECK(ttl(20, 100, 9) == "9");
  CHECK(in_effect(TopologyBuilder()
                      .queue("q", {{"x-delivery-limit", number(-1)}}, "quorum")
                      .policy("p", {{"delivery-limit", number(5)}}),
                  "delivery-limit") == "5");
}

TEST_CASE("overflow is the argument's on a classic queue, and the policy's on a quorum queue") {
  const auto overflow = [](const char* type) {
    return in_effect(TopologyBuilder()
                         .queue("q", {{"x-overflow", {"drop-head"}}}, type)
                         .policy("p", {{"overflow", {"reject-publish"}}}),
                     "overflow");
  };
  CHECK(overflow("classic") == "drop-head");
  CHECK(overflow("quorum") == "reject-publish");
}

TEST_CASE("the queues that a shovel declares get the vhost's type and policies") {
  TopologyBuilder builder;
  builder.queue("in")
      .policy("p", {{"delivery-limit", number(3)}})
      .shovel("s", {{"src-queue", {"in"}}, {"dest-queue", {"out"}}});
  builder.topology.default_queue_types["/"] = "quorum";
  const Topology topology = builder.resolved();
  CHECK(topology.find_queue("/", "in")->type == "classic");
  CHECK(topology.find_queue("/", "out")->type == "quorum");
  CHECK(topology.find_queue("/", "out")->policy == "p");
}

TEST_CASE("AMQP 1.0 addresses name queues and exchanges") {
  const auto target = [](const char* address) {
    const ShovelEnd end = shovel_target({{"dest-address", {address}}});
    return std::string(name_of(end.kind)) + " " + end.name + " " + end.key.value_or("-");
  };
  CHECK(target("/queues/a%2Fb") == "queue a/b a/b");
  CHECK(target("/exchanges/x/k.1") == "exchange x k.1");
  CHECK(target("/exchanges/x") == "exchange x -");
  CHECK(target("/amq/queue/q") == "queue q q");
  CHECK(target("/topic/k") == "exchange amq.topic k");
  CHECK(target("inbox") == "queue inbox inbox");
}

TEST_CASE("a merge applies each side's policies to the other's queues, and the base wins a name") {
  Topology base = TopologyBuilder().queue("q", {{"x-max-length", number(1)}}).resolved();
  merge(base, TopologyBuilder().queue("q").queue("more").policy("p", {{"expires", number(9)}}).unresolved());
  resolve(base);
  CHECK(base.queues.size() == 2);
  CHECK(base.find_queue("/", "q")->policy == "p");
  CHECK(base.find_queue("/", "q")->arguments.size() == 1);
}

TEST_CASE("after a merge an aspect is unseen only where neither side knows it") {
  Topology file = TopologyBuilder().queue("q").unresolved();
  file.vhosts.emplace_back("other");
  file.unseen = {{Aspect::consumers}};
  merge(file, TopologyBuilder().queue("q").unresolved());
  CHECK(file.knows(Aspect::consumers, "/"));
  CHECK_FALSE(file.knows(Aspect::consumers, "other"));
}
