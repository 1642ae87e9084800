#pragma once

#include <map>
#include <string>
#include <vector>

#include "rabbitmq_graph/flow/route.hpp"
#include "rabbitmq_graph/support/paint.hpp"

namespace rabbitmq_graph {

/// `Sent by: till, web`
std::string senders_sentence(const Graph& graph, const Journey& journey);

/// The queues that the message reaches, by how sure that is.
std::map<Certainty, std::vector<std::size_t>> queues_reached(const Graph& graph, const Journey& journey);

/// "Reaches 2 queues".
std::string reach_in_words(Certainty certainty, std::size_t queues);

/// A tree of the hops, and then where the message ends up.
std::string route_text(const Graph& graph, const Journey& journey, Painter paint);

}  // namespace rabbitmq_graph
