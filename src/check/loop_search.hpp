#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "rabbitmq_graph/flow/flow.hpp"

namespace rabbitmq_graph {

/// A way round.
struct Loop {
  std::size_t start = 0;  ///< Where the first step leaves from.
  Steps steps;
  bool has_exit = false;  ///< Some copy of a message that goes round comes to rest.
};

/// Finds the loops that have a connection of the kind `mover`. Exchanges pass messages on as ever, and a
/// queue only by such a connection. Messages come to rest at a vertex that fails `passes`. Each mover that is
/// in a loop is in one of those returned. Throws Error past a limit.
std::vector<Loop> find_loops(Flow& flow, ConnectionKind mover,
                             const std::function<bool(std::size_t)>& passes);

}  // namespace rabbitmq_graph
