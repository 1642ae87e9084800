#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>

#include "tap/amqp_connection.hpp"
#include "tap/feed.hpp"
#include "tap/paced_consumer.hpp"

namespace rabbitmq_graph {

/// What is published in one vhost, from RabbitMQ's trace exchange through a bounded queue of the tap's own.
class Firehose {
 public:
  /// The bounds shrink when many vhosts, `vhost_count` in all, share the broker's memory.
  Firehose(std::unique_ptr<AmqpConnection> connection, std::string vhost, bool with_bodies,
           std::size_t vhost_count);

  const std::string& vhost() const { return vhost_; }
  const std::string& queue() const { return queue_; }
  int descriptor() const { return connection_->descriptor(); }

  /// Whether the account may use the default exchange, as `probe` and `dropped` must.
  bool may_publish() const { return may_publish_; }

  /// Whether a message to the tap's own queue is traced. Call it before `open`. The test is then repeated
  /// whenever no trace has come for a while, and at the end.
  bool probe();
  bool has_failed_probe();

  void open();

  /// The cluster nodes that traces came from.
  const std::set<std::string>& nodes() const { return nodes_; }

  /// As a Feed's, but `take` never waits.
  std::optional<TappedMessage> take();
  bool has_timer() const { return consumer_->has_timer(); }
  void prepare_for_pause() { consumer_->close_floodgate(); }
  void wind_down();
  bool is_drained() const { return consumer_->is_drained(); }
  std::optional<bool> dropped();

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<TappedMessage> message_in(AmqpDelivery& trace);
  void send_probe();

  std::unique_ptr<AmqpConnection> connection_;
  std::string vhost_;
  bool with_bodies_;
  std::string queue_ = new_tap_name();
  std::string overflow_ = queue_ + ".dropped";
  bool may_publish_ = false;
  bool is_ending_ = false;
  std::optional<PacedConsumer> consumer_;
  std::set<std::string> nodes_;
  std::optional<Clock::time_point> next_probe_;
  int untraced_probes_ = 0;
};

}  // namespace rabbitmq_graph
