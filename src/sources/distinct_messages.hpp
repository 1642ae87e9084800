#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace rabbitmq_graph {

/// What a diagram takes from a row of a tap store.
struct StoredMessage {
  std::size_t sender = 0;
  std::string_view exchange;
  std::string_view key;
  std::string_view queues;
};

/// Drops the repeats from millions of messages. SQLite's DISTINCT keeps a tree on disk, and one large hash
/// table misses the processor's cache on each; both are slower.
class DistinctMessages {
 public:
  void add(const StoredMessage& message);

  std::size_t bytes() const { return bytes_; }

  /// Visits each once, by exchange and key, and forgets them.
  void drain(const std::function<void(const StoredMessage&)>& visit);

 private:
  /// Messages of like hash, back to back.
  struct Pile {
    std::string records;
    std::size_t thinned_size = 0;
  };

  void thin(Pile& pile);

  std::array<Pile, 256> piles_;
  std::string record_;
  std::size_t bytes_ = 0;
};

}  // namespace rabbitmq_graph
