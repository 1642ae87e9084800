#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rabbitmq_graph/analysis/graph.hpp"
#include "rabbitmq_graph/views/diagram.hpp"

namespace rabbitmq_graph {

/// One end of a route in the apps view.
struct Party {
  Ref ref;
  Status status = Status::normal;  ///< Only for a placeholder.
  std::optional<std::size_t>
      vertex;  ///< Nothing for a name that only a routing key gives, and for a placeholder.
};

/// Who sends, and with which keys.
struct Sender {
  Party party;
  std::string keys;      ///< A topic pattern; empty if no key plays a part.
  std::string exchange;  ///< The one that the queue is bound to.
};

/// Who sends to one queue or topic and who reads it. Each pair of the two is a route; neither list is empty.
struct Delivery {
  std::size_t queue = 0;
  std::vector<Sender> senders;
  std::vector<Party> readers;
};

/// Reads routing keys by the gem's convention, and follows exchange-to-exchange hops where a key names no
/// sender.
void for_each_delivery(const Graph& graph, const std::function<void(const Delivery&)>& visit);

}  // namespace rabbitmq_graph
