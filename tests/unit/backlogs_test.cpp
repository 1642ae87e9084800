#include "rabbitmq_graph/check/backlogs.hpp"

#include "catch.hpp"
#include "sources/rabbitmq/trend.hpp"

using namespace rabbitmq_graph;

namespace {

/// Five seconds apart, the oldest first.
using Series = std::vector<unsigned>;

Json sampled(const Series& series) {
  Json samples = Json::array();
  for (std::size_t i = series.size(); i-- > 0;)
    samples.push_back({{"timestamp", 5000 * i}, {"sample", series[i]}});
  return {{"samples", samples}};
}

Stats stats_from(int consumers, const Series& depths, const Series& held, const Series& acknowledged) {
  return {.messages = depths.back(),
          .unacknowledged = held.back(),
          .consumers = consumers,
          .delivered = held.back() + acknowledged.back(),
          .trend = read_trend({{"messages_details", sampled(depths)},
                               {"messages_unacknowledged_details", sampled(held)},
                               {"message_stats", {{"ack_details", sampled(acknowledged)}}}})};
}

std::string judgement(const Stats& stats, const std::string& name = "jobs") {
  Topology topology{.queues = {{"/", name}}, .stats = {{{Kind::queue, "/", name}, stats}}};
  topology.normalise();
  const auto backlogs = find_backlogs(Graph(topology));
  return backlogs.empty() ? "calm" : backlogs.front().reason();
}

}  // namespace

TEST_CASE("a backlog is what still grows, and not a burst that is being worked off") {
  const Series held{5, 5, 5, 5};
  const Series working{0, 100, 200, 300};
  CHECK(judgement(stats_from(1, {5, 105, 205, 305}, held, working)) == "read too slowly, +20/s");
  CHECK(judgement(stats_from(1, {5, 9000, 8900, 8800}, held, working)) == "calm");
  CHECK(judgement(stats_from(1, {5, 7, 8, 9}, held, working)) == "calm");
  CHECK(judgement(stats_from(1, {500, 500, 500, 500}, held, working)) == "calm");
}

TEST_CASE("a consumer is stuck once it is overdue") {
  const Series none{0, 0, 0, 0, 0};
  const Series three{3, 3, 3, 3, 3};
  CHECK(judgement(stats_from(1, three, three, none)) == "nothing is acknowledged");
  CHECK(judgement(stats_from(1, {0, 0, 0, 0, 3}, {0, 0, 0, 0, 3}, none)) == "calm");
  CHECK(judgement(stats_from(1, three, three, {0, 500, 500, 500, 500})) == "nothing is acknowledged");
  CHECK(judgement(stats_from(1, three, three, {0, 1, 1, 1, 1})) == "calm");

  Stats uncounted = stats_from(1, three, three, none);
  uncounted.delivered = 0;
  CHECK(judgement(uncounted) == "calm");
}

TEST_CASE("a name excuses a backlog only while it does not grow") {
  const Series none{0, 0, 0};
  CHECK(judgement(stats_from(0, {9, 9, 9}, none, none)) == "no consumer");
  CHECK(judgement(stats_from(0, {9, 9, 9}, none, none), "jobs.failed") == "calm");
  CHECK(judgement(stats_from(0, {9, 14, 19}, none, none), "jobs.failed") == "no consumer, +1.0/s");
}

TEST_CASE("a row without samples has no trend") {
  CHECK(!read_trend(Json::array()));
  CHECK(!read_trend({{"messages_details", {{"rate", 1.5}}}}));
}
