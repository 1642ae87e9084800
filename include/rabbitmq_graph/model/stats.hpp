#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

namespace rabbitmq_graph {

/// How a queue fared in the broker's latest samples, which go back about a minute.
struct Trend {
  double seconds = 0;       ///< The time that the samples span.
  double growth = 0;        ///< In messages a second, since the depth was last at its lowest or highest.
  std::int64_t gained = 0;  ///< The depth now, less the lowest.
  int rises = 0;            ///< From one sample to the next, since the lowest.
  std::int64_t acknowledged = 0;
  std::int64_t delivered = 0;  ///< To consumers.
  std::int64_t fetched =
      0;  ///< By `basic.get`, and kept: a look at a message that is put back is no reading.
  double stalled_seconds = 0;  ///< For so long, up to now, messages were held and none acknowledged.
  bool operator==(const Trend&) const = default;
};

/// Figures of the moment, for `--stats`.
struct Stats {
  std::optional<std::int64_t> messages;
  std::optional<std::int64_t> unacknowledged;  ///< Those of `messages` that consumers hold.
  std::optional<std::int64_t> consumers;
  std::optional<double> rate_in;
  std::optional<double> rate_out;
  // Since the broker began to count. What exchanges pass on, and dead letters, are not counted as published.
  std::int64_t published = 0;
  std::int64_t delivered = 0;
  std::int64_t fetched = 0;
  std::optional<Trend> trend;  ///< Only of a queue that has messages.
  bool operator==(const Stats&) const = default;

  std::int64_t ready() const { return messages.value_or(0) - unacknowledged.value_or(0); }

  /// Makes these the figures of both objects together. The trend is that of the one that gained more.
  void add(const Stats& other);
};

/// What watched the broker and for how long: the grounds for calling something unused.
struct Observation {
  bool counts_messages = false;                  ///< The broker does, so a zero in `Stats` means none.
  std::optional<std::int64_t> uptime_seconds;    ///< Of the node that started last.
  std::map<std::string, double> tapped_seconds;  ///< By vhost, of the runs that dropped no message.
  std::optional<std::set<std::string>> connected_accounts;
  std::set<std::string> tapped_accounts;
};

}  // namespace rabbitmq_graph
