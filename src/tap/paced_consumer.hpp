#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "tap/amqp_connection.hpp"

namespace rabbitmq_graph {

/// Consumes a bounded queue without undoing its bounds.
///
/// What a consumer has been sent no longer counts against them, and a prefetch limit counts only messages.
/// One that is high enough for small messages lets a suspended tap pin gigabytes of large ones, and with any
/// limit the queue is slower than a fast publisher. So one consumer with a low limit is always there, and a
/// second one with none joins it only while small messages pour in.
class PacedConsumer {
 public:
  PacedConsumer(AmqpConnection& connection, std::string queue, bool with_bodies);

  /// Never waits for a message.
  std::optional<AmqpDelivery> take();

  /// Whether `take` must be called again soon, even if nothing arrives.
  bool has_timer() const { return phase_ != Phase::calm && !is_drained(); }

  /// Leaves only the consumer with the low limit, until `take` meets a flood again.
  void close_floodgate();

  /// Call it once the queue gets no new messages.
  void wind_down();
  bool is_drained() const { return phase_ == Phase::drained; }

 private:
  using Clock = std::chrono::steady_clock;
  enum class Phase { calm, flood, emptying, cancelled, drained };

  void adapt();
  void open_floodgate();
  void note_silence();

  AmqpConnection* connection_;
  std::string queue_;
  bool with_bodies_;
  Phase phase_ = Phase::calm;
  std::size_t taken_ = 0;  ///< Since the phase was last reviewed.
  double taken_bytes_ = 0;
  double recent_bytes_ = 0;  ///< About the size of the last 200 messages.
  Clock::time_point reviewed_at_;
};

}  // namespace rabbitmq_graph
