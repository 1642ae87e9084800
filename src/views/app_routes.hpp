#pragma once

#include <functional>
#include <vector>

#include "rabbitmq_graph/flow/graph.hpp"
#include "views/sender_search.hpp"

namespace rabbitmq_graph {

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
