#include <cstdlib>
#include <fstream>

#include "catch.hpp"
#include "rabbitmq_graph/model/application_names.hpp"
#include "rabbitmq_graph/model/temporary_names.hpp"
#include "rabbitmq_graph/support/text.hpp"

using namespace rabbitmq_graph;

namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

const std::string uuid = "0b1c7d52-3e4f-4a60-8b71-92c3d4e5f607";
const std::string hex32 = "a3f09b7c1d2e4f5061728394a5b6c7d8";
const std::string random22 = "Qm7_xT2pL-9aZr4VbN8cKw";

}  // namespace

// The expected readings in this file are model-labelled; "-" is no application.

TEST_CASE("a consumer tag names its application, unless a library made it") {
  for (const auto& [tag, expected] : Cases{
           {"amq.ctag-" + random22, "-"},
           {"0", "-"},
           {"17", "-"},
           {"ctag1." + hex32, "-"},
           {"None12", "-"},
           {"bunny-1700000000000-123456789", "-"},
           {"hutch-" + uuid, "-"},
           {uuid, "-"},
           {hex32, "-"},
           {"PHPPROCESS_web01_4121", "-"},
           {"Q_/queue/jobs", "-"},
           {"T_0", "-"},
           {"stream.subid-3", "-"},
           {"ctag-/usr/bin/main-1", "-"},
           {"host7:9911", "-"},
           {"3f2a9c1e7b4d", "-"},
           {"T_orders", "orders"},
           {"ctag-/app/orders-1", "orders"},
           {"ctag-C:\\bin\\orders.exe-2", "orders"},
           {"APP-02 - Shipping", "Shipping"},
           {"orders#11", "orders"},
           {"orders-k3vq0zt1x4m", "orders"},
           {"mover_00ff00ff00ff00ff_receiver", "Shovel mover"},
           {"integration_test-" + uuid, "integration_test"},
           {uuid + "-orders", "orders"},
           {"orders-" + hex32 + "-2495160603", "orders"},
           {"orders-7d9f8b6c54-x2k9p", "orders"},
           {"orders-x2k9p", "orders"},
           {"orders-7d9f8b6c54-x2k9p-" + uuid, "orders"},
           {"orders-3f2a9c1e7b4d", "orders"},
           {"orders-ip-10-0-3-17.ec2.internal", "orders"},
           {"orders@web01:4121", "orders"},
           {std::string(52, 'a') + "-7d9f8" + "ccjkz", std::string(52, 'a')},
       }) {
    INFO(tag);
    CHECK(application_in_tag(tag).value_or("-") == expected);
  }
}

TEST_CASE("ordinary names are left alone") {
  for (const std::string name :
       {"orders-0", "proxy-https", "uploader-s3-1", "bunny-feeder", "worker-1", "db-pgsql",
        "orders-processor01", "Nonesuch", "tenant-123456789012", "doorbot (HacklabMQ)", "ops@example.org",
        "app", "mqtt-bridge", "ship-10-a"}) {
    CHECK(application_in_tag(name) == name);
    CHECK(application_in_connection_name(name) == name);
  }
}

TEST_CASE("a connection's name names its application, unless a library made it") {
  for (const auto& [name, expected] : Cases{
           {"rabbitConnectionFactory.publisher#5f3a9c1e:0", "-"},
           {"SpringAMQP#1b2c:4.publisher", "-"},
           {"rabbitmq-stream-locator-0", "-"},
           {"10.0.0.1:5123 -> 10.0.0.2:5672", "-"},
           {random22, "-"},
           {"Unknown", "-"},
           {"mqttjs_d7fbf341", "-"},
           {"amqp://app:word@host/v", "-"},
           {"orders-consumer-0", "orders"},
           {"orders.publisher#4", "orders"},
           {"Sales Administration", "Sales"},
           {"Orders.Api", "Orders.Api"},
           {"Orders.exe", "Orders"},
           {"nova-api:12:" + uuid, "nova-api"},
       }) {
    INFO(name);
    CHECK(application_in_connection_name(name).value_or("-") == expected);
  }
}

TEST_CASE("naming tries the notes, the tag, the connection and the account in turn") {
  const std::string tag = "amq.ctag-" + random22;
  const ApplicationRules rules{{"billing", {{&client_traits().front(), Pattern("^bill-")}}}};
  CHECK(name_application({"a", "b", "bill-7"}, rules) == Application{"billing", Naming::notes});
  CHECK(name_application({"a", "b", "c"}, rules) == Application{"a", Naming::tag});
  CHECK(name_application({tag, "b", "c"}, rules) == Application{"b", Naming::connection});
  CHECK(name_application({tag, "", "c"}, rules) == Application{"c", Naming::account});
  CHECK(name_application({tag, "", "guest", {{"product", "Pika Python Client Library"}}}, rules) ==
        Application{});
  CHECK(name_application({tag, "errors MessagePump", "", {{"endpoint_name", "Sales"}}}, {}).name == "Sales");
  CHECK(
      name_application({tag, "dotnet", "", {{"client_api", "MassTransit"}, {"assembly", "Shop"}}}, {}).name ==
      "Shop");
  CHECK(name_application({"orders-abcdefghijk", "", "", {{"Type", "Rebus/.NET"}}}, {}).name == "orders");
  CHECK(name_application({"mqtt", "", "", {{"client_id", "thermostat"}}}, {}).name == "thermostat");
}

TEST_CASE("generated queue names have a pattern, and others none") {
  const std::string id26 = "xgyd79mchce4a834pytubpm3gy";
  for (const auto& [name, expected] : Cases{
           {"amq.gen-" + random22, "amq.gen-*"},
           {"amq.dyn-box-link-" + random22, "amq.dyn-*"},
           {"orders.anonymous." + random22, "orders.anonymous.*"},
           {"web1_Shop_bus_" + id26, "*_Shop_bus_*"},
           {"Instance_" + id26, "Instance_*"},
           {"amq_" + hex32, "amq_*"},
           {"celeryev." + uuid, "celeryev.*"},
           {"celery@box.celery.pidbox", "celery@*.celery.pidbox"},
           {"celery@box.dq2", "celery@*.dq2"},
           {"replies:" + uuid, "replies:*"},
           {uuid + ":jobs", "*:jobs"},
           {"reply_host:nova:1", "reply_*"},
           {"compute_fanout_" + hex32, "compute_fanout_*"},
           {"stomp-subscription-" + random22, "stomp-subscription-*"},
           {"delay_messages__4000_retry", "delay_messages__*_retry"},
           {"mqtt-subscription-thermostatqos1", "-"},
           {"mqtt-subscription-mqttjs_d7fbf341qos1", "mqtt-subscription-*qos1"},
           {uuid, "generated-*"},
           {"tenant-" + uuid, "-"},
           {"nsb.v2.delay-level-07", "-"},
           {"feedback.anonymous.submissions_from_users", "-"},
       }) {
    INFO(name);
    CHECK(temporary_pattern(name, false).value_or("-") == expected);
  }
  CHECK(temporary_pattern("cache-" + uuid, true) == "cache-*");
  CHECK(temporary_pattern("cache.web-7d9f8b6c54-x2k9p", true) == "cache.web-*");
  CHECK(!temporary_pattern("cache", true));
}

TEST_CASE("the shared sample of names reads as labelled") {
  const char* folder = std::getenv("RABBITMQ_GRAPH_SAMPLES");
  if (folder == nullptr) {
    WARN("skipped: RABBITMQ_GRAPH_SAMPLES is not set");
    return;
  }
  std::ifstream file(std::string(folder) + "/names/cases.tsv");
  std::string line;
  REQUIRE(std::getline(file, line));
  while (std::getline(file, line)) {
    INFO(line);
    const auto cells = split(line, '\t');
    if (cells[0] == "queue") CHECK((temporary_pattern(cells[1], false) ? "temporary" : "stable") == cells[2]);
    if (cells[0] == "consumer_tag") CHECK(application_in_tag(cells[1]).value_or("-") == cells[2]);
    if (cells[0] == "connection_name")
      CHECK(application_in_connection_name(cells[1]).value_or("-") == cells[2]);
  }
}
