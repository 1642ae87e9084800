#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "tap/feed.hpp"
#include "tap/publisher_names.hpp"
#include "tap/queue_check.hpp"
#include "tap/store.hpp"

namespace rabbitmq_graph {

/// From now on, a signal that would end the process ends the recording instead.
void catch_stop_signals();

/// Moves messages from a feed into the store's current runs. What it has taken is committed even if the feed
/// fails.
class Recorder {
 public:
  /// The listers may be empty.
  Recorder(Feed& feed, TapStore& store, ConnectionLister list_connections, QueueLister list_queues);

  /// Returns after that time, if one is given, after a signal, or when `may_go_on` says no.
  void listen(std::optional<std::chrono::milliseconds> duration, const std::function<bool()>& may_go_on);

  /// Takes the messages that are still on their way, and waits a little for the broker's API.
  void drain();

  /// Marks the runs as having ended in order.
  void end_runs();

  std::size_t recorded() const { return recorded_; }

 private:
  void take_batch();

  Feed& feed_;
  TapStore& store_;
  PublisherNames names_;
  QueueCheck queues_;
  std::size_t recorded_ = 0;
};

}  // namespace rabbitmq_graph
