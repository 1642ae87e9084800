#include "rabbitmq_graph/flow/flow.hpp"

#include <algorithm>
#include <random>

#include "catch.hpp"
#include "rabbitmq_graph/flow/reach.hpp"
#include "rabbitmq_graph/flow/route.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "topologies.hpp"

using namespace rabbitmq_graph;

namespace {

/// Random brokers with every kind of connection. Queues are named like keys, so that the default exchange
/// counts.
class RandomBroker {
 public:
  explicit RandomBroker(unsigned seed) : random_(seed) {}

  std::string key(bool wild = false) {
    std::vector<std::string> words(1 + random_() % 2);
    for (std::string& word : words) word = wild ? pick({"a", "b", "*", "#"}) : pick({"a", "b", "c"});
    return join(words, ".");
  }

  Topology topology() {
    TopologyBuilder builder;
    for (const std::string& name : exchanges) {
      Arguments arguments;
      if (random_() % 3 == 0) arguments["alternate-exchange"] = {pick(exchanges)};
      builder.exchange(name, pick({"topic", "topic", "direct", "fanout"}), arguments);
      // Enough bindings that some exchanges are indexed, and some are not.
      for (auto left = random_() % 2 == 0 ? 3 : 30; left > 0; --left)
        builder.bind(name, random_() % 8 == 0 ? exchange_ref(pick(exchanges)) : queue_ref(pick(queues)),
                     key(true));
    }
    for (const std::string& name : queues) {
      Arguments arguments;
      if (random_() % 2 == 0) arguments["x-dead-letter-exchange"] = {pick({"", "x0", "x1", "gone"})};
      if (random_() % 3 == 0) arguments["x-dead-letter-routing-key"] = {key()};
      builder.queue(name, arguments);
    }
    builder.shovel("s1", {{"src-exchange", {pick(exchanges)}},
                          {"src-exchange-key", {key(true)}},
                          {"dest-exchange", {pick(exchanges)}}});
    builder.shovel("s2", {{"src-queue", {pick(queues)}},
                          {"dest-exchange", {pick(exchanges)}},
                          {"dest-exchange-key", {key()}}});
    builder.shovel("s3", {{"src-queue", {pick(queues)}}, {"dest-queue", {pick(queues)}}});
    return builder.resolved();
  }

  const std::vector<std::string> exchanges{"x0", "x1", "x2", "x3", "x4"};
  const std::vector<std::string> queues{"a", "b", "a.a", "a.b", "b.c", "q0", "q1", "q2", "q3", "q4"};

 private:
  std::string pick(const std::vector<std::string>& items) { return items[random_() % items.size()]; }

  std::mt19937 random_;
};

bool has_step(const Steps& steps, const Connection* connection, const Position& within) {
  return std::ranges::any_of(steps, [&](const Step& step) {
    return step.connection == connection && step.to.vertex == within.vertex &&
           overlap(step.to.key, within.key);
  });
}

std::vector<std::string> names_after(Flow& flow, const Ref& start, const Key& key) {
  std::vector<std::string> names;
  for (const Step& step : flow.forward({*flow.graph().find(start), key}))
    names.push_back(flow.graph().vertices()[step.to.vertex].ref.name);
  return names;
}

using Names = std::vector<std::string>;

}  // namespace

TEST_CASE("the step back is the inverse of the step forward") {
  std::size_t steps_taken = 0;
  for (unsigned seed = 0; seed < 25; ++seed) {
    RandomBroker broker(seed);
    const Topology topology = broker.topology();
    const Graph graph(topology);
    Flow flow(graph);
    for (std::size_t round = 0; round < 4 * graph.vertices().size(); ++round) {
      const Position here{round % graph.vertices().size(), {broker.key()}};
      CAPTURE(seed, graph.vertices()[here.vertex].ref.name, here.key.text);
      for (const Step& step : flow.forward(here)) {
        ++steps_taken;
        REQUIRE(has_step(flow.backward(step.to), step.connection, here));
      }
      for (const Step& step : flow.backward(here))
        REQUIRE(has_step(flow.forward(step.to), step.connection, here));
    }
  }
  CHECK(steps_taken > 1000);
}

TEST_CASE("whatever route reaches from an exchange is in its focus, and has it in its own") {
  std::size_t reached = 0;
  for (unsigned seed = 0; seed < 25; ++seed) {
    RandomBroker broker(seed);
    const Topology topology = broker.topology();
    const Graph graph(topology);
    const auto focus = [&](std::size_t vertex, Direction direction) {
      std::vector<bool> marks(graph.vertices().size());
      mark_reachable(graph, {vertex}, direction, std::nullopt, marks);
      return marks;
    };
    for (const std::string& exchange : broker.exchanges) {
      const std::size_t start = *graph.find(exchange_ref(exchange));
      const std::vector<bool> downstream = focus(start, Direction::downstream);
      for (int round = 0; round < 3; ++round) {
        const Journey journey = trace_route(graph, {exchange, broker.key()});
        CAPTURE(seed, exchange, journey.message.routing_key);
        reached += journey.hops.size();
        for (const Hop& hop : journey.hops) REQUIRE(downstream[hop.step.to.vertex]);
        if (!journey.hops.empty())
          REQUIRE(focus(journey.hops.back().step.to.vertex, Direction::upstream)[start]);
      }
    }
  }
  CHECK(reached > 1000);
}

TEST_CASE("a pattern covers another only if it takes every key of it") {
  CHECK(covers(Key::topic("a.#"), Key::topic("a.*.c")));
  CHECK(covers(Key::topic("*.#"), Key::topic("a.#")));
  CHECK_FALSE(covers(Key::topic("a.*"), Key::topic("a.#")));
  CHECK_FALSE(covers(Key::topic("#.b"), Key::topic("a.#")));
  CHECK_FALSE(covers(Key{"a.*"}, Key::topic("a.*")));
}

TEST_CASE("an alternate exchange gets only what no binding is sure to take") {
  const Topology topology = TopologyBuilder()
                                .exchange("x", "topic", {{"alternate-exchange", {"rest"}}})
                                .exchange("rest")
                                .queue("q")
                                .bind("x", queue_ref("q"), "a.#")
                                .resolved();
  const Graph graph(topology);
  Flow flow(graph);
  CHECK(names_after(flow, exchange_ref("x"), {"a.b"}) == Names{"q"});
  CHECK(names_after(flow, exchange_ref("x"), {"b"}) == Names{"rest"});
  CHECK(names_after(flow, exchange_ref("x"), Key::topic("a.*")) == Names{"q"});
  CHECK(names_after(flow, exchange_ref("x"), Key::topic("*.b")) == Names{"q", "rest"});
}

TEST_CASE("a delayed message goes to the alternate exchange too") {
  const Topology topology = TopologyBuilder()
                                .exchange("x", "x-delayed-message",
                                          {{"x-delayed-type", {"fanout"}}, {"alternate-exchange", {"rest"}}})
                                .exchange("rest")
                                .queue("q")
                                .bind("x", queue_ref("q"))
                                .resolved();
  const Graph graph(topology);
  Flow delayed(graph, {Arguments{{"x-delay", number(1000)}}});
  Flow at_once(graph, {Arguments{}});
  CHECK(names_after(delayed, exchange_ref("x"), {"k"}) == Names{"q", "rest"});
  CHECK(names_after(at_once, exchange_ref("x"), {"k"}) == Names{"q"});
}

TEST_CASE("a shovel into a queue gives its name as the key") {
  const Topology topology =
      TopologyBuilder().shovel("s", {{"src-queue", {"in"}}, {"dest-queue", {"out"}}}).resolved();
  const Graph graph(topology);
  const Steps steps = Flow(graph).forward({*graph.find(queue_ref("in")), {"order.paid"}});
  REQUIRE(steps.size() == 1);
  CHECK(steps[0].to == Position{*graph.find(queue_ref("out")), {"out"}});
}
