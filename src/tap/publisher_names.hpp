#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "rabbitmq_graph/model/guessed_names.hpp"
#include "tap/inquiry.hpp"
#include "tap/store.hpp"

namespace rabbitmq_graph {

/// A broker's clients at one moment.
struct ConnectionListing {
  /// By the broker's name for them, with nothing for one that it has yet to describe.
  std::map<std::string, std::optional<ClientConnection>, std::less<>> open;
  std::set<std::string> shared_accounts;  ///< Those that several applications read with.
  /// Who publishes to which stream over the stream protocol, past all exchanges and so past the tap.
  std::set<std::pair<MessageSender, std::string>> stream_publishers;
};

/// Asks the broker, on another thread and one call at a time. What it returns names the clients, and is
/// called on the first thread, to which the patterns for names must keep.
using ConnectionLister = std::function<std::function<ConnectionListing()>()>;

/// Gives each sender a row in the store, named at once by what its messages say, and again whenever the
/// broker tells more of its connection. Reading messages never waits for the broker's answer.
class PublisherNames {
 public:
  /// `list` may be empty.
  PublisherNames(TapStore& store, ConnectionLister list);

  std::int64_t row_of(const MessageSender& sender);

  /// Call it often: it takes in an answer, asks again when that is due, and forgets idle senders.
  void update();
  void hurry() { inquiry_.hurry(); }

  /// Whether a sender may yet get a better name, or be found at all.
  bool is_waiting() const { return (waiting_ > 0 || !has_asked_) && inquiry_.is_possible(); }

 private:
  using Clock = std::chrono::steady_clock;

  struct SenderState {
    std::int64_t row = 0;
    Clock::time_point first_seen;
    Clock::time_point last_seen;
    bool is_settled = false;
    bool was_described = false;
    std::optional<PublisherDetails> stored;
  };

  void name(const MessageSender& sender, SenderState& state);
  void take_listing(ConnectionListing connections);
  void review_senders();

  TapStore& store_;
  std::map<MessageSender, SenderState> senders_;
  std::size_t waiting_ = 0;
  ConnectionListing connections_;
  bool has_asked_ = false;
  Clock::time_point listed_at_;  ///< When `connections_` was asked for.
  Inquiry<std::function<ConnectionListing()>> inquiry_;
};

}  // namespace rabbitmq_graph
