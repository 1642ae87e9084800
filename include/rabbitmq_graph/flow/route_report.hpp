#pragma once

#include <string>

#include "rabbitmq_graph/flow/route.hpp"
#include "rabbitmq_graph/support/paint.hpp"

namespace rabbitmq_graph {

/// `Sent by: till, web`
std::string senders_sentence(const Graph& graph, const Journey& journey);

/// A tree of the hops, and then where the message ends up.
std::string route_text(const Graph& graph, const Journey& journey, Painter paint);

}  // namespace rabbitmq_graph
