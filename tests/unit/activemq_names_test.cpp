#include "rabbitmq_graph/sources/activemq/names.hpp"

#include "catch.hpp"

using namespace rabbitmq_graph;

TEST_CASE("ActiveMQ's wildcards") {
  CHECK(destinations_overlap("a.*", "a.b"));
  CHECK_FALSE(destinations_overlap("a.*", "a.b.c"));
  CHECK_FALSE(destinations_overlap("a.*", "a"));
  CHECK(destinations_overlap("a.>", "a"));
  CHECK(destinations_overlap("a.b.c", "a.>"));
  CHECK(destinations_overlap("*.b", "a.*"));
  CHECK_FALSE(destinations_overlap("a*", "ab"));
  CHECK_FALSE(is_destination_pattern("ID:*"));
}

TEST_CASE("a pattern finds the destinations of its own kind and broker") {
  Destinations known;
  for (const Ref& each : parse_destinations(Kind::queue, "east", "a, a.b,ab.c,a.*,topic://a.t,b"))
    known.add(each);
  known.add({Kind::queue, "west", "a.w"});
  CHECK(known.matching({Kind::queue, "east", "a.>"}) ==
        std::vector<Ref>{{Kind::queue, "east", "a"}, {Kind::queue, "east", "a.b"}});
}

TEST_CASE("generated ids are folded") {
  CHECK(parse_destinations(Kind::queue, "b", "temp-topic://ID:web-1.example-42341-1798875450069-1:1:7") ==
        std::vector<Ref>{{Kind::topic, "b", "ID:*"}});
  CHECK(parse_destinations(Kind::topic, "b", "ID:vm-1-1798875450069-5:2:1.qmirror").at(0).name ==
        "ID:*.qmirror");
  CHECK(parse_destinations(Kind::queue, "b", "ID:customer-7").at(0).name == "ID:customer-7");
  CHECK(activemq_client("ID:vm-42009-1798875400651-8:4", "").connection_name.empty());
  CHECK(activemq_client("orders-42009-1798875400651-0:1", "").connection_name == "orders");
  CHECK(activemq_client("billing:1", "").connection_name == "billing:1");
}
