#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rabbitmq_graph/parse/json_members.hpp"

namespace rabbitmq_graph {

/// What a message tells of who sent it. Any part may be empty.
struct MessageSender {
  std::string vhost;       ///< On ActiveMQ, the broker's name.
  std::string connection;  ///< The broker's name for it.
  std::string account;
  std::string app_id;
  auto operator<=>(const MessageSender&) const = default;
};

struct TappedMessage {
  std::int64_t time = 0;  ///< Milliseconds since 1970.
  MessageSender sender;
  std::string exchange;     ///< On ActiveMQ, the destination that forwarded it, if any.
  std::string routing_key;  ///< On ActiveMQ, the queue.
  std::vector<std::string> queues;
  std::int64_t size = 0;
  std::optional<std::string> headers;  ///< JSON.
  std::optional<std::string> body;
};

/// Copies of the messages that pass through a broker. A lost connection throws Error.
class Feed {
 public:
  virtual ~Feed() = default;

  /// Nothing if no message came in that time.
  virtual std::optional<TappedMessage> next(std::chrono::milliseconds wait) = 0;

  /// Everything that `next` has returned is safely stored.
  virtual void acknowledge() {}

  /// `next` will not be called for a long time.
  virtual void prepare_for_pause() {}

  /// Asks for no new messages. `next` still returns those on their way, until `is_drained`.
  virtual void wind_down() = 0;
  virtual bool is_drained() const = 0;

  /// Whether the broker had to drop any of that vhost; nothing if that cannot be told.
  virtual std::optional<bool> dropped(const std::string& vhost) = 0;
};

/// Clients may send any bytes, so those that are not UTF-8 are replaced.
std::string lenient_json_text(const Json& value);

std::int64_t milliseconds_since_1970();

/// A name that no other tap has, which begins with `tap_name_prefix`.
std::string new_tap_name();

}  // namespace rabbitmq_graph
