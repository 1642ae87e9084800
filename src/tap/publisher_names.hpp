#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "tap/inquiry.hpp"
#include "tap/store.hpp"

namespace rabbitmq_graph {

/// The open connections by the broker's name for them, with no Client for one that it has yet to describe.
using Connections = std::map<std::string, std::optional<Client>, std::less<>>;

/// Asks the broker. It is called on another thread, one call at a time.
using ConnectionLister = std::function<Connections()>;

/// Gives each sender a row in the store, named at once by what its messages say, and again when the broker
/// has described its connection. Reading messages never waits for the broker's answer.
class PublisherNames {
 public:
  /// `list` may be empty.
  PublisherNames(TapStore& store, ConnectionLister list);

  std::int64_t row_of(const MessageSender& sender);

  /// Call it often: it takes in an answer, asks again when that is due, and forgets idle senders.
  void update();

  /// Whether a sender may yet get a better name.
  bool is_waiting() const { return waiting_ > 0 && inquiry_.is_possible(); }

 private:
  using Clock = std::chrono::steady_clock;

  struct Entry {
    std::int64_t row = 0;
    Clock::time_point first_seen;
    Clock::time_point last_seen;
    bool is_settled = false;
  };

  bool name_from_listing(const MessageSender& sender, std::int64_t row);
  void name(const MessageSender& sender, std::int64_t row, Client client);
  void review_senders();

  TapStore& store_;
  std::map<MessageSender, Entry> senders_;
  std::size_t waiting_ = 0;
  Connections connections_;
  Clock::time_point listed_at_;  ///< When `connections_` was asked for.
  Inquiry<Connections> inquiry_;
};

}  // namespace rabbitmq_graph
