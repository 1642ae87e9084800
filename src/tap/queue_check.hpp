#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tap/inquiry.hpp"
#include "tap/store.hpp"

namespace rabbitmq_graph {

/// A vhost and a name.
using QueueName = std::pair<std::string, std::string>;
using QueueLister = std::function<std::set<QueueName>()>;

/// A trace of the default exchange names its queue whether or not that exists. Such a message is stored as
/// delivered, and corrected if the broker lists the queue neither before nor after it.
class QueueCheck {
 public:
  /// `list` may be empty.
  QueueCheck(TapStore& store, QueueLister list);

  void note(std::int64_t row, const TappedMessage& message);

  /// Call it often.
  void update();
  void hurry() { inquiry_.hurry(); }

  bool is_waiting() const { return !unasked_.empty() || !asked_.empty(); }

 private:
  using Doubts = std::map<QueueName, std::vector<std::int64_t>>;  ///< The rows of the messages for each.

  TapStore& store_;
  std::set<QueueName> listed_;
  Doubts unasked_;
  Doubts asked_;  ///< Older than the listing that is on its way.
  Inquiry<std::set<QueueName>> inquiry_;
};

}  // namespace rabbitmq_graph
