#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "rabbitmq_graph/flow/graph.hpp"
#include "rabbitmq_graph/flow/key_index.hpp"

namespace rabbitmq_graph {

enum class Direction { upstream, downstream };

/// From the surest to the least sure.
enum class Certainty {
  certain,
  some_keys,  ///< Of a set of keys, only some go this way.
  one_of,     ///< The exchange picks one of its bindings.
  unknown,    ///< It depends on what the topology does not hold, such as headers or a selector.
};

/// Where messages are, and with which keys.
struct Position {
  std::size_t vertex = 0;
  Key key;
  auto operator<=>(const Position&) const = default;
};

/// One move, with the messages or against them.
struct Step {
  const Connection* connection = nullptr;  ///< Null for the default exchange's implicit binding.
  Position to;                             ///< After a step back: where they came from, and their keys there.
  Certainty certainty = Certainty::certain;
};

using Steps = std::vector<Step>;

struct FlowOptions {
  std::optional<Arguments> headers;  ///< Without these, a message may have any.
  /// Lets messages pass an object that does not exist, as a picture that draws it must.
  bool through_missing = false;
  bool dead_letters = true;  ///< Whether dead-lettering is a step.
};

/// The rules by which a broker moves messages. Every answer about where they go, or come from, is a walk made
/// of its two steps. It builds its indexes as it is asked, so keep one for many walks.
class Flow {
 public:
  explicit Flow(const Graph& graph, FlowOptions options = {});

  const Graph& graph() const { return *graph_; }

  /// Every way on, dead-lettering included.
  Steps forward(const Position& at);
  /// Every way by which messages with those keys arrive: the inverse of `forward`.
  Steps backward(const Position& at);
  Steps steps(Direction direction, const Position& at) {
    return direction == Direction::downstream ? forward(at) : backward(at);
  }

  /// The default exchange has a vertex only where something refers to it.
  Steps through_default_exchange(const std::string& vhost, const Key& key);

  /// The position without a key that can no longer decide anything, so that a walk with thousands of keys
  /// passes a fanout exchange once.
  Position essential(Position position);

 private:
  std::vector<std::size_t> candidates(Direction direction, std::size_t vertex, const Key& key);
  std::optional<Step> cross(const Connection& connection, const Key& key);
  std::optional<Certainty> condition_of(const Connection& connection) const;
  std::optional<Certainty> falls_to_alternate(std::size_t exchange, const Key& key);
  bool is_default_exchange(std::size_t vertex) const;
  bool stops_messages(std::size_t vertex) const;

  const Graph* graph_;
  FlowOptions options_;
  std::vector<Key> copied_keys_;                           ///< From the CC and BCC headers.
  std::unordered_map<std::size_t, KeyIndex> indexes_[2];   ///< By direction and vertex.
  std::unordered_map<std::string, KeyIndex> queue_names_;  ///< By vhost.
  std::vector<bool> key_matters_;
};

/// The keys with which messages come off a connection.
inline const Key& keys_arriving(const Connection& connection) {
  return connection.gives ? *connection.gives : connection.takes;
}

inline bool is_of_kind(const Step& step, ConnectionKind kind) {
  return step.connection != nullptr && step.connection->kind == kind;
}

}  // namespace rabbitmq_graph
