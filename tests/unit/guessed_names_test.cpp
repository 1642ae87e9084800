#include "rabbitmq_graph/model/guessed_names.hpp"

#include "catch.hpp"
#include "rabbitmq_graph/model/temporary_names.hpp"

using namespace rabbitmq_graph;

namespace {

using Names = std::vector<std::string>;

ClientConnection reading(const std::string& account, const Names& queues, const std::string& product = "pika",
                         const std::string& vhost = "/") {
  ClientConnection connection{{.account = account, .properties = {{"product", product}}, .vhost = vhost}};
  for (const std::string& queue : queues) connection.subscriptions.push_back({{Kind::queue, vhost, queue}});
  return connection;
}

Names names_of(std::vector<ClientConnection> connections, const std::vector<Binding>& bindings = {}) {
  std::vector<ClientConnection*> all;
  all.reserve(connections.size());
  for (ClientConnection& connection : connections) all.push_back(&connection);
  name_connections(all, bindings, {});
  Names names;
  for (const ClientConnection& connection : connections) names.push_back(connection.application.name);
  return names;
}

const std::string nameless(unnamed_application);

}  // namespace

TEST_CASE("an account names its clients only if they look like one program") {
  CHECK(names_of({reading("bill", {"a"}), reading("bill", {"a"}), reading("bill", {})}) ==
        Names{"bill", "bill", "bill"});
  CHECK(names_of({reading("bill", {"a"}), reading("bill", {}, "Bunny")}) == Names{"bill", nameless});
  CHECK(names_of({reading("all", {"a"}), reading("all", {"b"}), reading("all", {})}) ==
        Names{"reader of a", "reader of b", nameless});
  CHECK(names_of({reading("app", {"c", "a", "b"})}) == Names{"reader of a and 2 more"});
}

TEST_CASE("readers in two vhosts stay apart, unless an account joins them") {
  CHECK(names_of({reading("guest", {"a"}, "", "eu"), reading("guest", {"a"}, "", "us")}) ==
        Names{"reader of a in eu", "reader of a in us"});
  CHECK(names_of({reading("bill", {"a"}, "", "eu"), reading("bill", {"a"}, "", "us")}) ==
        Names{"bill", "bill"});
}

TEST_CASE("no generated name enters a guess") {
  const std::vector<Binding> bindings{
      {"/", "prices", Kind::queue, "amq.gen-1"},
      {"/", "clicks", Kind::queue, "clicks-0", "0", {{"x-stream-partition-order", {}}}}};
  CHECK(names_of({reading("guest", {"amq.gen-1"}), reading("guest", {"amq.gen-2"}),
                  reading("guest", {"amq.gen-3", "a"}), reading("guest", {"clicks-0"})},
                 bindings) == Names{"subscriber of prices", nameless, "reader of a", "reader of clicks-*"});
}

TEST_CASE("a leftover queue goes only while a working one has its bindings") {
  Topology topology;
  for (const char* name : {"amq.gen-working", "amq.gen-left", "amq.gen-other"})
    topology.queues.push_back({"/", name});
  topology.bindings = {{"/", "x", Kind::queue, "amq.gen-working", "k"},
                       {"/", "x", Kind::queue, "amq.gen-left", "k"},
                       {"/", "y", Kind::queue, "amq.gen-other", "k"}};
  topology.consumers.push_back({{Kind::queue, "/", "amq.gen-working"}, {"app", Naming::tag}});
  topology.normalise();
  fold_temporary_names(topology);
  REQUIRE(topology.queues.size() == 2);
  CHECK(topology.queues[0].name == "amq.gen-* (app)");
  CHECK(topology.queues[1].name == "amq.gen-* (on y)");
}
