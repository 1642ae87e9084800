#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rabbitmq_graph/flow/graph.hpp"
#include "rabbitmq_graph/views/diagram.hpp"

namespace rabbitmq_graph {

/// One end of a route in the apps view.
struct RouteEnd {
  Ref ref;
  Status status = Status::normal;     ///< Only for a placeholder.
  std::optional<std::size_t> vertex;  ///< Nothing for a placeholder, or a name that only a key gives.
};

/// Who sends, and with which keys.
struct RouteStart {
  RouteEnd party;
  std::string keys;      ///< A topic pattern; empty if no key plays a part.
  std::string exchange;  ///< The one that the queue is bound to.
};

/// Who sends to one queue or topic and who reads it. Each pair of the two is a route; neither list is empty.
struct QueueRoutes {
  std::size_t queue = 0;
  std::vector<RouteStart> senders;  ///< May have one more than once.
  std::vector<RouteEnd> readers;
};

/// Reads routing keys by the gem's convention, and follows exchange-to-exchange bindings where a key names no
/// sender.
void for_each_queue(const Graph& graph, const std::function<void(const QueueRoutes&)>& visit);

}  // namespace rabbitmq_graph
