#pragma once

#include <map>
#include <optional>
#include <vector>

#include "rabbitmq_graph/flow/flow.hpp"

namespace rabbitmq_graph {

/// Marks the vertices that messages can reach from `starts`, or come from, in at most `depth` connections.
/// Keys are followed where they are known, so that a retry loop through a shared exchange does not mark all
/// of its queues.
void mark_reachable(const Graph& graph, const std::vector<std::size_t>& starts, Direction direction,
                    std::optional<std::size_t> depth, std::vector<bool>& marks);

/// Marks each vertex from which connections that count lead to a marked one, whatever their keys.
void mark_upstream(const Graph& graph, std::vector<bool>& marks, bool (*counts)(const Connection&));

/// Tells whether messages may get from an exchange to a queue, and remembers the answers.
class ArrivalTest {
 public:
  explicit ArrivalTest(Flow& flow) : flow_(flow) {}

  /// False only if none of the keys can. An object of which the source cannot tell counts as a queue.
  bool may_arrive(const Position& start);

 private:
  Flow& flow_;
  std::map<Position, bool> answers_;
};

}  // namespace rabbitmq_graph
