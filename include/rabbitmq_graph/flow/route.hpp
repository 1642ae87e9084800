#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "rabbitmq_graph/flow/flow.hpp"

namespace rabbitmq_graph {

struct Message {
  std::string exchange;  ///< Or a topic or module. Empty, or `amq.default`, for the default exchange.
  std::string routing_key;
  Arguments headers;
};

struct Hop {
  Step step;
  std::optional<std::size_t> from;  ///< Nothing for a start that has no vertex.
  std::size_t depth = 1;
  Certainty overall = Certainty::certain;  ///< Of the whole way here.
  bool again = false;                      ///< An earlier hop came here, and shows the way on.
};

/// All that becomes of one message. Points into the graph.
struct Journey {
  Message message;
  Ref start;
  std::optional<std::size_t> start_vertex;  ///< Nothing for the default exchange.
  std::vector<Hop> hops;                    ///< Depth first.
  bool unroutable = false;                  ///< Known to reach no queue.
  std::vector<const Connection*> nearest;   ///< For an unroutable message, the bindings that came closest.
  std::vector<std::size_t> senders;         ///< Vertices that are known to send this key.
  std::vector<std::string> notes;
};

/// Throws Error if no vhost has the exchange, or if several do.
Journey trace_route(const Graph& graph, const Message& message);

}  // namespace rabbitmq_graph
