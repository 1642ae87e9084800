#include "catch.hpp"
#include "rabbitmq_graph/model/merge.hpp"
#include "sources/rabbitmq/definitions.hpp"

using namespace rabbitmq_graph;

TEST_CASE("objects know the line that declares them") {
  const Topology topology = read_definitions({"a.json", R"({"queues": [
    {"name": "z"},

    {"name": "a"}], "bindings": [
    {"source": "amq.topic", "destination": "a"}]})"},
                                             "/");
  CHECK(topology.find_queue("/", "z")->declared_at.text() == "a.json:2");
  CHECK(topology.find_queue("/", "a")->declared_at.text() == "a.json:4");
  CHECK(topology.bindings.at(0).declared_at.text() == "a.json:5");
  CHECK(!topology.find_exchange("/", "amq.topic")->declared_at);
}

TEST_CASE("only second declarations that disagree are noted") {
  const Topology topology = read_definitions({"a.json", R"({"queues": [
    {"name": "q"},
    {"name": "q", "type": "classic"},
    {"name": "q", "durable": false, "arguments": {"x-message-ttl": 5}}],
    "exchanges": [{"name": "amq.topic", "type": "direct"}], "parameters": [
    {"component": "shovel", "name": "s", "value": {"src-queue": "a"}},
    {"component": "shovel", "name": "s", "value": {"src-queue": "b"}}]})"},
                                             "/");
  REQUIRE(topology.redeclarations.size() == 2);
  CHECK(topology.redeclarations[0].differences == std::vector<std::string>{"src-queue: b, but a"});
  const Redeclaration& queue = topology.redeclarations[1];
  CHECK(queue.kept.text() == "a.json:2");
  CHECK(queue.dropped.text() == "a.json:4");
  CHECK(queue.differences ==
        std::vector<std::string>{"durable: true, but false", "x-message-ttl: none, but 5"});
}

TEST_CASE("a file may differ from a broker, but not from another file") {
  const auto file = [](const char* durable) {
    return read_definitions(
        {"a.json", std::string(R"({"queues": [{"name": "q", "durable": )") + durable + "}]}"}, "/");
  };
  Topology broker{.queues = {{"/", "q"}}};
  broker.normalise();
  merge(broker, file("false"));
  CHECK(broker.redeclarations.empty());
  Topology files = file("true");
  merge(files, file("false"));
  CHECK(files.redeclarations.size() == 1);
}
