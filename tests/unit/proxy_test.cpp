#include "io/proxy.hpp"

#include "catch.hpp"

using rabbitmq_graph::is_listed;

TEST_CASE("no_proxy covers a name and the hosts under it") {
  CHECK(is_listed("mq.example.org", "other, example.org"));
  CHECK(is_listed("MQ.example.org.", ".example.org"));
  CHECK(is_listed("example.org", "*.example.org"));
  CHECK(is_listed("anything", "*"));
  CHECK_FALSE(is_listed("myexample.org", "example.org"));
  CHECK_FALSE(is_listed("example.org", ",,"));
}

TEST_CASE("no_proxy covers addresses and ranges") {
  CHECK(is_listed("192.0.2.130", "192.0.2.128/25"));
  CHECK(is_listed("[2001:db8::1]", "2001:db8:0::1"));
  CHECK(is_listed("[2001:db8::1]", "2001:db8::/32"));
  CHECK_FALSE(is_listed("192.0.2.127", "192.0.2.128/25"));
  CHECK_FALSE(is_listed("192.0.2.1", "2.1"));
  CHECK_FALSE(is_listed("192.0.2.1", "::/0"));
}
