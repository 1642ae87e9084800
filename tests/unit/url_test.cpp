#include "rabbitmq_graph/support/url.hpp"

#include "catch.hpp"

using namespace rabbitmq_graph;

TEST_CASE("a URL's parts are found as people type them") {
  const auto url = parse_url(" https://me:p%23%40%5E(,x@mq.example:8443/rabbit/#/queues/%2F/a@b\n");
  REQUIRE(url);
  CHECK(url->origin() == "https://mq.example:8443");
  CHECK(url->password == "p#@^(,x");
  CHECK(url->path == "/rabbit");
  CHECK(parse_url("localhost:15672")->origin() == "http://localhost:15672");
  CHECK(parse_url("http://me:p@ss@[::1]:1")->password == "p@ss");
  CHECK(parse_url("amqp://")->host.empty());
  CHECK(parse_url("amqp://u:p@/sales")->path == "/sales");
}

TEST_CASE("a password that should have been encoded is not taken for a host") {
  CHECK(!parse_url("http://me:p#@^(,x@host"));
  CHECK(!parse_url("http://me:123/456@host"));
  CHECK(!parse_url("http://me:123?456@host"));
}

TEST_CASE("credentials and queries are removed, however malformed") {
  CHECK(without_credentials("amqp://u:secret@host:5672/v") == "amqp://host:5672/v");
  CHECK(without_credentials("amqps://host/v?password=se@cret&verify=none") == "amqps://host/v");
  CHECK(without_credentials("amqp://u:p#@^(,x@host") == "amqp://host");
  CHECK(without_credentials("amqp://u:a?b=c@host/v") == "amqp://host/v");
  CHECK(without_credentials("amqp://u:a://b@host") == "amqp://host");
  CHECK(without_credentials("static:(tcp://u:p@a:1,tcp://u:p@b:2)") == "static:(tcp://a:1,tcp://b:2)");
  CHECK(without_credentials("u:secret@host:15672") == "host:15672");
  CHECK(without_credentials("celery@host") == "celery@host");
}
