#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "tap/amqp_connection.hpp"
#include "tap/feed.hpp"

namespace rabbitmq_graph {

/// What is published in one vhost, from RabbitMQ's trace exchange through a bounded queue of the tap's own.
class Firehose : public Feed {
 public:
  using QueueTest = std::function<bool(const std::string& queue)>;

  /// Traces of the default exchange name queues that may not exist; `queue_exists`, if given, tells which do.
  Firehose(AmqpConnection& connection, bool with_bodies, QueueTest queue_exists);

  const std::string& queue() const { return queue_; }

  /// Whether the account may use the default exchange, as `probe` and `dropped` must.
  bool may_publish() const { return may_publish_; }

  /// Whether a message to the tap's own queue is traced. Call it before `open`.
  bool probe();

  void open();

  /// The cluster nodes that traces came from.
  const std::set<std::string>& nodes() const { return nodes_; }

  std::optional<TappedMessage> next(std::chrono::milliseconds wait) override;
  void wind_down() override;
  bool is_drained() const override { return stage_ == Stage::drained; }
  std::optional<bool> dropped() override;

 private:
  enum class Stage { listening, unbound, cancelled, drained };

  struct Verdict {
    bool exists = false;
    std::chrono::steady_clock::time_point expires;
  };

  void note_silence();
  bool exists(const std::string& queue);

  AmqpConnection& connection_;
  bool with_bodies_;
  QueueTest queue_exists_;
  std::string queue_ = new_tap_name();
  std::string overflow_ = queue_ + ".dropped";
  bool may_publish_ = false;
  Stage stage_ = Stage::listening;
  std::set<std::string> nodes_;
  std::map<std::string, Verdict> verdicts_;
};

}  // namespace rabbitmq_graph
