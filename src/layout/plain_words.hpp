#pragma once

#include <string_view>

#include "rabbitmq_graph/views/diagram.hpp"

namespace rabbitmq_graph {

/// The label of a dead-letter route whose key is the name of its queue.
inline constexpr std::string_view own_name_key = "(its own name)";

/// The same nodes and edges, without the keys that would tell a reader nothing: those that a fanout exchange
/// ignores, and those that repeat the name of their queue, of which the exchange then speaks once.
Diagram in_plain_words(Diagram diagram);

}  // namespace rabbitmq_graph
