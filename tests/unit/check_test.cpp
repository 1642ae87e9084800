#include "rabbitmq_graph/check/check.hpp"

#include "catch.hpp"
#include "rabbitmq_graph/model/resolve.hpp"

using namespace rabbitmq_graph;

namespace {

using Lines = std::vector<std::string>;

Value number_value(int number) { return {std::to_string(number), false}; }

/// A vhost of RabbitMQ 4.2 whose consumers are unknown, as a file's are.
struct Declared {
  Topology topology{
      .origin = Origin::definitions, .unseen = {{Aspect::consumers}}, .broker_version = BrokerVersion{4, 2}};

  void exchange(std::string name, std::string type, Arguments arguments = {}) {
    topology.exchanges.push_back(
        {.vhost = "/", .name = std::move(name), .type = std::move(type), .arguments = std::move(arguments)});
  }
  void queue(std::string name, Arguments arguments = {}, std::string type = "classic") {
    topology.queues.push_back(
        {.vhost = "/", .name = std::move(name), .type = std::move(type), .arguments = std::move(arguments)});
  }
  void bind(std::string source, std::string queue, std::string key = "", Kind kind = Kind::queue) {
    topology.bindings.push_back({"/", std::move(source), kind, std::move(queue), std::move(key)});
  }
  void policy(std::string name, std::string pattern, int priority, Arguments definition) {
    topology.policies.push_back(
        {"/", std::move(name), std::move(pattern), "all", priority, std::move(definition)});
  }
  void shovel(const std::string& name, Arguments settings) {
    settings.insert({{"src-uri", {"amqp://"}}, {"dest-uri", {"amqp://"}}});
    topology.link_parameters.shovels[{"/", name}] = {std::move(settings)};
  }

  /// `ID NAME` for each finding.
  Lines findings(const CheckOptions& options = {}) const {
    Topology resolved = topology;
    resolved.normalise();
    resolve(resolved);
    const Graph graph(resolved);
    const std::size_t count = graph.vertices().size();
    Lines lines;
    for (const Verdict& verdict :
         check_topology(graph, {}, {std::vector(count, true), std::vector(count, false)}, options).verdicts) {
      for (const Finding& finding : verdict.findings) lines.push_back(verdict.id + " " + finding.name);
    }
    return lines;
  }
};

Arguments dead_letters_to(std::string exchange, int ttl = 0) {
  Arguments arguments{{"x-dead-letter-exchange", {std::move(exchange)}}};
  if (ttl > 0) arguments["x-message-ttl"] = number_value(ttl);
  return arguments;
}

}  // namespace

TEST_CASE("a cycle of expiries loses nothing if a copy comes to rest") {
  Declared broker;
  broker.exchange("again", "fanout");
  broker.queue("wait", dead_letters_to("again", 500));
  broker.bind("again", "wait");
  CHECK(broker.findings() == Lines{"dead-letters-lost wait"});
  broker.queue("archive");
  broker.bind("again", "archive");
  CHECK(broker.findings().empty());
}

TEST_CASE("a retry through a shared exchange is copied only to queues that take its keys") {
  Declared broker;
  broker.exchange("news", "topic");
  broker.exchange("again", "fanout");
  broker.queue("mailer", dead_letters_to("again"));
  broker.queue("later", dead_letters_to("news", 500));
  broker.queue("ledger");
  broker.bind("again", "later");
  broker.bind("news", "mailer", "order.*");
  broker.bind("news", "ledger", "payment.*");
  CHECK(broker.findings().empty());
  broker.bind("news", "ledger", "order.paid");
  CHECK(broker.findings() == Lines{"retry-duplicates mailer"});
}

TEST_CASE("retry queues that come back through one fanout are one finding") {
  Declared broker;
  broker.exchange("news", "fanout");
  for (const std::string name : {"a", "b", "c"}) {
    broker.queue(name, {{"x-dead-letter-exchange", {""}}, {"x-dead-letter-routing-key", {name + ".later"}}});
    broker.queue(name + ".later", dead_letters_to("news", 500));
    broker.bind("news", name);
  }
  CHECK(broker.findings() == Lines{"retry-duplicates news"});
}

TEST_CASE("a ladder of delays, whose patterns double at each rung, is checked") {
  constexpr int rungs = 28;
  Declared broker;
  std::string stars;
  for (int rung = rungs; rung > 0; --rung, stars += "*.") {
    const std::string name = std::to_string(rung);
    const std::string next = std::to_string(rung - 1);
    broker.exchange(name, "topic");
    broker.queue(name, dead_letters_to(next, rung));
    broker.bind(name, name, stars + "1.#");
    broker.bind(name, next, stars + "0.#", Kind::exchange);
  }
  broker.exchange("0", "topic");
  broker.queue("work");
  broker.bind("0", "work", "#.work");
  CHECK(broker.findings({.unused = true}).empty());
}

TEST_CASE("shovels loop by way of another broker") {
  const std::string returned = GENERATE("events", "other");
  Declared broker;
  broker.exchange("events", "topic");
  broker.shovel("out", {{"src-exchange", {"events"}},
                        {"src-exchange-key", {"#"}},
                        {"dest-uri", {"amqp://far"}},
                        {"dest-exchange", {"events"}}});
  broker.shovel("in", {{"src-uri", {"amqp://far"}},
                       {"src-exchange", {returned}},
                       {"src-exchange-key", {"#"}},
                       {"dest-exchange", {"events"}}});
  CHECK(broker.findings() == (returned == "events" ? Lines{"shovel-loop events"} : Lines{}));
}

TEST_CASE("a ring of exchanges beside a shovel is no shovel loop") {
  Declared broker;
  broker.exchange("a", "fanout");
  broker.exchange("b", "fanout");
  broker.queue("in");
  broker.queue("out");
  broker.bind("a", "b", "", Kind::exchange);
  broker.bind("b", "a", "", Kind::exchange);
  broker.bind("b", "out");
  broker.shovel("s", {{"src-queue", {"in"}}, {"dest-exchange", {"a"}}});
  CHECK(broker.findings().empty());
}

TEST_CASE("quorum queues without a dead-letter exchange are one finding, from the version that limits them") {
  Declared broker;
  for (const char* name : {"a", "b", "c"}) broker.queue(name, {}, "quorum");
  CHECK(broker.findings() == Lines{"dropped-after-redelivery /"});
  broker.policy("for ever", "^[ab]", 0, {{"delivery-limit", number_value(-1)}});
  CHECK(broker.findings() == Lines{"dropped-after-redelivery c"});
  broker.topology.policies.clear();
  broker.topology.broker_version = BrokerVersion{3, 13};
  CHECK(broker.findings().empty());
}

TEST_CASE("policies that pass over a queue on purpose raise nothing") {
  Declared broker;
  broker.exchange("dlx", "fanout");
  broker.queue("classic");
  broker.queue("quorum", {}, "quorum");
  broker.queue("stream", {}, "stream");
  broker.queue("kept");
  broker.bind("dlx", "kept");
  const Arguments::value_type dlx{"dead-letter-exchange", {"dlx"}};
  broker.policy("for quorum queues", "", 1, {dlx, {"delivery-limit", number_value(5)}});
  broker.policy("for the others", "", 0, {dlx});
  broker.policy("the end", "^kept$", 2, {{"max-length", number_value(5)}});
  CHECK(broker.findings().empty());
}

TEST_CASE("a retry loop that a higher policy cuts is found") {
  Declared broker;
  broker.exchange("jobs", "fanout");
  broker.exchange("again", "fanout");
  broker.queue("work");
  broker.queue("later", dead_letters_to("jobs", 500));
  broker.bind("jobs", "work");
  broker.bind("again", "later");
  broker.policy("retry", "^work$", 0, {{"dead-letter-exchange", {"again"}}});
  CHECK(broker.findings().empty());
  broker.policy("cap", "", 1, {{"max-length", number_value(5)}});
  CHECK(broker.findings() == Lines{"policy-shadowed work"});
}

TEST_CASE("a chain of alternates is judged by its last") {
  const std::string last = GENERATE("fanout", "direct");
  Declared broker;
  broker.exchange("a", "direct", {{"alternate-exchange", {"b"}}});
  broker.exchange("b", "direct", {{"alternate-exchange", {"c"}}});
  broker.exchange("c", last);
  broker.queue("strays");
  broker.bind("c", "strays", "strays");
  CHECK(broker.findings() == (last == "fanout" ? Lines{} : Lines{"alternate-drops b"}));
}

TEST_CASE("an unknown argument is a slip only if it is close to a known one") {
  const auto findings_with = [](const char* argument) {
    Declared broker;
    broker.queue("q", {{argument, number_value(1)}});
    return broker.findings();
  };
  for (const char* slip : {"x-message_ttl", "X-Max-Length", "x-max-lenght", "x-deadletter-exchange", "x-ttl",
                           "alternate-exchange"})
    CHECK(findings_with(slip) == Lines{"setting-ignored q"});
  for (const char* own : {"x-max-hops", "x-cache-ttl", "x-message-deduplication", "owner", "x-max-length"})
    CHECK(findings_with(own).empty());
}

TEST_CASE("a framework's own exchange is no dead end") {
  Declared broker;
  for (const char* name : {"celeryev", "reply.celery.pidbox", "celery.reports"})
    broker.exchange(name, "topic");
  CHECK(broker.findings() == Lines{"dead-end-exchange celery.reports"});
}
