#include "sources/rabbitmq/trend.hpp"

#include <algorithm>
#include <vector>

namespace rabbitmq_graph {
namespace {

struct Sample {
  double time = 0;  ///< In seconds.
  std::int64_t value = 0;
};

/// The newest first, as the broker lists them.
using Samples = std::vector<Sample>;

Samples samples_in(const Json& details) {
  Samples samples;
  for (const Json& each : member(details, "samples")) {
    const Json& time = member(each, "timestamp");
    const Json& value = member(each, "sample");
    if (time.is_number() && value.is_number() && value >= 0 && value < 1e15)
      samples.push_back({time.get<double>() / 1000, value.get<std::int64_t>()});
  }
  return samples;
}

std::int64_t increase_of(const Samples& counter) {
  return counter.empty() ? 0 : std::max<std::int64_t>(counter.front().value - counter.back().value, 0);
}

/// For how long, up to the newest sample, all have passed the test.
template <typename Test>
double seconds_while(const Samples& samples, Test test) {
  const auto end = std::ranges::find_if_not(samples, test, &Sample::value);
  return end == samples.begin() ? 0 : samples.front().time - std::prev(end)->time;
}

void add_growth(Trend& trend, const Samples& depths) {
  const Sample& now = depths.front();
  const auto lowest = std::ranges::min_element(depths, {}, &Sample::value);
  const auto highest = std::ranges::max_element(depths, {}, &Sample::value);
  trend.gained = now.value - lowest->value;
  for (auto sample = depths.begin(); sample != lowest; ++sample)
    trend.rises += sample->value > std::next(sample)->value ? 1 : 0;
  // A burst that is being worked off has gained since its start, but is shrinking.
  const Sample& since =
      now.value < depths[1].value || now.value < highest->value / 10 * 9 ? *highest : *lowest;
  if (now.time > since.time)
    trend.growth = static_cast<double>(now.value - since.value) / (now.time - since.time);
}

}  // namespace

std::optional<Trend> read_trend(const Json& row) {
  const Samples depths = samples_in(member(row, "messages_details"));
  if (depths.size() < 2) return std::nullopt;
  const auto counter = [&](std::string_view name) {
    return samples_in(member(member(row, "message_stats"), name));
  };
  const Samples acknowledgements = counter("ack_details");
  Trend trend{
      .seconds = depths.front().time - depths.back().time,
      .acknowledged = increase_of(acknowledgements),
      .delivered = increase_of(counter("deliver_details")) + increase_of(counter("deliver_no_ack_details")),
      .fetched = increase_of(counter("get_no_ack_details")) +
                 std::min(increase_of(counter("get_details")), increase_of(acknowledgements))};
  add_growth(trend, depths);
  trend.stalled_seconds = seconds_while(samples_in(member(row, "messages_unacknowledged_details")),
                                        [](std::int64_t held) { return held > 0; });
  if (trend.acknowledged > 0) {
    const auto is_unchanged = [&](std::int64_t count) { return count == acknowledgements.front().value; };
    trend.stalled_seconds = std::min(trend.stalled_seconds, seconds_while(acknowledgements, is_unchanged));
  }
  return trend;
}

}  // namespace rabbitmq_graph
