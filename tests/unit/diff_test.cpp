#include "rabbitmq_graph/diff/diff.hpp"

#include "catch.hpp"
#include "rabbitmq_graph/views/report_filter.hpp"
#include "topologies.hpp"

using namespace rabbitmq_graph;

namespace {

using DiffLines = std::vector<std::string>;

/// Each difference and detail, and then each hurt application.
DiffLines diff_lines(const TopologyBuilder& before, const TopologyBuilder& after) {
  const Topology was = before.resolved();
  const Topology is = after.resolved();
  const Graph old_graph(was);
  const Graph new_graph(is);
  const Diff diff = diff_topologies({old_graph, select_for_report(old_graph, {})},
                                    {new_graph, select_for_report(new_graph, {})});
  DiffLines lines;
  for (const Difference& difference : diff.differences) {
    lines.push_back(difference.text);
    if (difference.change == Change::changed)
      lines.insert(lines.end(), difference.details.begin(), difference.details.end());
  }
  for (const Affected& each : diff.affected)
    lines.push_back(each.application + " " + std::string(name_of(each.effect)));
  return lines;
}

TopologyBuilder till_to_queue() {
  return TopologyBuilder()
      .exchange("x")
      .queue("q")
      .bind("x", queue_ref("q"), "#")
      .sends("till", exchange_ref("x"), "sale");
}

}  // namespace

TEST_CASE("a setting that moves from an argument to a policy changes no queue") {
  CHECK(diff_lines(TopologyBuilder().queue("q", {{"x-message-ttl", number(5)}}),
                   TopologyBuilder().queue("q").policy("p", {{"message-ttl", number(5)}})) ==
        DiffLines{"policy p added"});
}

TEST_CASE("an operator policy is a difference, unless one side could not see it") {
  TopologyBuilder before = TopologyBuilder().queue("q");
  const TopologyBuilder after =
      TopologyBuilder(before).operator_policy("cap", {{"message-ttl", number(500)}});
  CHECK(diff_lines(before, after) == DiffLines{"queue q changed",
                                               "message-ttl: none -> 500 (operator policy cap)",
                                               "operator policy cap added"});
  before.topology.unseen = {{Aspect::operator_policies}};
  CHECK(diff_lines(before, after).empty());
}

TEST_CASE("permissions are compared where both sides know them") {
  TopologyBuilder before;
  TopologyBuilder after;
  before.topology.permissions = {{"/", "till", "^$", "^events$", "^$"}};
  after.topology.permissions = {{"/", "till", "^$", ".*", "^$"}};
  CHECK(diff_lines(before, after) ==
        DiffLines{"permission of account till changed", "write: ^events$ -> .*"});
  before.topology.unseen = {{Aspect::permissions}};
  CHECK(diff_lines(before, after).empty());
}

TEST_CASE("a binding hurts only if the messages then fail to arrive") {
  const auto bound = [](const char* key) {
    return TopologyBuilder().exchange("x").queue("q").bind("x", queue_ref("q"), key).reads("mailer", "q");
  };
  const TopologyBuilder before = bound("sale.*").sends("till", exchange_ref("x"), "sale.done");
  CHECK(diff_lines(before, bound("sale.#")).size() == 2);
  // The new side knows no publishers, so the old side's are judged against it.
  const DiffLines lines = diff_lines(before, bound("sale.void"));
  CHECK(DiffLines(lines.begin() + 2, lines.end()) == DiffLines{"mailer loses", "till unheard"});
}

TEST_CASE("what a side could not show is no loss, as it is no difference") {
  TopologyBuilder before = till_to_queue().reads("mailer", "q");
  TopologyBuilder after = TopologyBuilder(before).queue("new");
  SECTION("a downstream broker, to a side without consumers") {
    before.topology.links = {{ConnectionKind::federation, exchange_ref("x"), {Kind::broker, "", "far"}}};
    after.topology.consumers.clear();
    after.topology.unseen = {{Aspect::consumers}};
  }
  SECTION("a publisher, to a side that sees only those of the moment") {
    after.topology.publishers = {
        {.target = exchange_ref("x"), .application = {"cron", Naming::connection}, .transient = true}};
  }
  CHECK(diff_lines(before, after) == DiffLines{"queue new added"});
}

TEST_CASE("the last flow that leaves the notes hurts as any other does") {
  const Ref till{Kind::application, "", "till"};
  TopologyBuilder after = TopologyBuilder().queue("q").reads("mailer", "q");
  after.topology.components = {{till}};
  TopologyBuilder before = after;
  before.topology.links = {{ConnectionKind::publishes, till, queue_ref("q")}};
  CHECK(diff_lines(before, after) ==
        DiffLines{"connection application till -> queue q removed", "mailer loses"});
}

TEST_CASE("a reader whose name is a guess is hurt when it stops, and not when it is renamed") {
  const auto hurt = [](std::vector<Consumer> old_readers, std::vector<Consumer> new_readers) {
    TopologyBuilder before = till_to_queue();
    TopologyBuilder after = till_to_queue().queue("new");
    before.topology.consumers = std::move(old_readers);
    after.topology.consumers = std::move(new_readers);
    DiffLines lines = diff_lines(before, after);
    std::erase_if(lines, [](const std::string& line) {
      return !line.ends_with(" loses") && !line.ends_with(" unheard");
    });
    return lines;
  };
  const Consumer by_account{queue_ref("q"), {"billing", Naming::account}, "billing"};
  const Consumer by_queue{queue_ref("q"), {"reader of q", Naming::queue}, "billing"};
  const Consumer of_two_queues{queue_ref("q"), {"reader of q and r", Naming::queue}, "billing"};
  const Consumer unnamed{queue_ref("q"), {}, "guest"};
  const Consumer by_tag{queue_ref("q"), {"invoicer", Naming::tag}, "billing"};

  CHECK(hurt({by_account}, {}) == DiffLines{"billing loses", "till unheard"});
  CHECK(hurt({unnamed}, {}) == DiffLines{"whoever reads queue q loses", "till unheard"});
  CHECK(hurt({by_queue, by_tag}, {by_tag}) == DiffLines{"reader of q loses"});
  CHECK(hurt({by_queue, unnamed}, {unnamed}) == DiffLines{"reader of q loses"});

  CHECK(hurt({unnamed}, {unnamed}).empty());
  CHECK(hurt({by_account}, {by_queue}).empty());
  CHECK(hurt({by_account}, {by_tag}).empty());
  CHECK(hurt({by_queue, of_two_queues}, {by_queue}).empty());
}

TEST_CASE("a policy has not changed because one side left a setting of it open") {
  const TopologyBuilder after = TopologyBuilder().queue("q").policy("p", {{"message-ttl", number(5)}});
  TopologyBuilder before = after;
  before.topology.policies.front().unknown = {"priority"};
  CHECK(diff_lines(before, after).empty());
}
