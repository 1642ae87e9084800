#pragma once

#include <chrono>
#include <optional>

#include "tap/feed.hpp"
#include "tap/publisher_names.hpp"
#include "tap/store.hpp"

namespace rabbitmq_graph {

/// From now on, a signal that would end the process ends the recording instead.
void catch_stop_signals();

/// Moves messages from a feed into the store's current run. What it has taken is committed even if the feed
/// fails.
class Recorder {
 public:
  Recorder(Feed& feed, TapStore& store, ConnectionLister list_connections);

  /// Returns after that time, if one is given, or after a signal.
  void listen(std::optional<std::chrono::milliseconds> duration);

  /// Takes the messages that are still on their way, waits a little for names, and ends the run.
  void finish();

  std::size_t recorded() const { return recorded_; }

 private:
  void take_batch();

  Feed& feed_;
  TapStore& store_;
  PublisherNames names_;
  std::size_t recorded_ = 0;
};

}  // namespace rabbitmq_graph
