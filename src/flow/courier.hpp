#pragma once

#include <map>
#include <optional>
#include <vector>

#include "rabbitmq_graph/flow/flow.hpp"

namespace rabbitmq_graph {

/// Where a message ends up, and who takes it from there.
struct Arrival {
  /// The queue or topic; or the exchange, where a shovel or the notes take messages straight from one.
  std::size_t source = 0;
  std::size_t reader = 0;  ///< Outside the broker; or `source` itself, if nothing is known to read it.
  Key keys;                ///< With which it came to its first queue.
  const Connection* binding = nullptr;  ///< The connection into that queue.
  Certainty certainty = Certainty::certain;
};

/// Follows messages from where they enter a broker to those who read them, through any exchanges, shovels and
/// vhosts. Dead letters are not followed, as in `route`.
class Courier {
 public:
  explicit Courier(const Graph& graph)
      : flow_(graph, {.dead_letters = false}), used_(graph.connections().size()) {}

  /// One reader may come several times, by different ways.
  std::vector<Arrival> deliver(const Step& first);

  /// Whether any message so far has taken the connection.
  bool was_used(const Connection& connection) const { return used_[number_of(connection)]; }

  Flow& flow() { return flow_; }

 private:
  const std::vector<Arrival>& readers_behind(Position queue);
  void mark_used(const Steps& steps);
  std::size_t number_of(const Connection& connection) const {
    return static_cast<std::size_t>(&connection - flow_.graph().connections().data());
  }

  Flow flow_;
  std::vector<bool> used_;
  std::map<Position, std::vector<Arrival>> readers_;
};

}  // namespace rabbitmq_graph
