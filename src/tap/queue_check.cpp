#include "tap/queue_check.hpp"

#include "rabbitmq_graph/model/temporary_names.hpp"
#include "rabbitmq_graph/sources/tap_store.hpp"

namespace rabbitmq_graph {

QueueCheck::QueueCheck(TapStore& store, QueueLister list)
    : store_(store), inquiry_(std::move(list), "messages to queues that do not exist may look delivered") {}

void QueueCheck::note(std::int64_t row, const TappedMessage& message) {
  if (!inquiry_.is_possible() || !message.exchange.empty()) return;
  for (const std::string& queue : message.queues) {
    const QueueName name{message.sender.vhost, queue};
    if (!queue.starts_with(direct_reply_prefix) && !listed_.contains(name)) unasked_[name].push_back(row);
  }
}

void QueueCheck::update() {
  using namespace std::chrono_literals;
  if (auto outcome = inquiry_.take()) {
    if (outcome->answer) listed_ = std::move(*outcome->answer);
    for (const auto& [name, rows] : std::exchange(asked_, {})) {
      // A reply queue is often gone before the broker can be asked, so it is taken on trust.
      if (!outcome->answer || listed_.contains(name) || temporary_pattern(name.second, true)) continue;
      for (const std::int64_t row : rows) store_.strike_queue(row, name.second);
    }
    std::erase_if(unasked_, [&](const auto& doubt) { return listed_.contains(doubt.first); });
  }
  if (inquiry_.ask_after(unasked_.empty() ? 5s : 100ms)) asked_ = std::exchange(unasked_, {});
}

}  // namespace rabbitmq_graph
