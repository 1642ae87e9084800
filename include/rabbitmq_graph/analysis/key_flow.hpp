#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/analysis/graph.hpp"

namespace rabbitmq_graph {

/// Stands for every routing key.
inline constexpr std::string_view any_key = "#";

/// Whether an exchange of that type picks bindings by their key. One of unknown type is taken to.
bool routes_by_key(const Exchange* exchange);

/// A topic pattern for the keys that a connection lets through or stamps on messages.
std::string_view keys_of(const Graph& graph, const Connection& connection);

/// Those of `keys` that can travel along the connection, as a topic pattern; nothing if none can.
std::optional<std::string> keys_along(const Graph& graph, const Connection& connection,
                                      std::string_view keys);

enum class Direction { upstream, downstream };

/// Marks the vertices that messages can reach from `starts`, or come from, in at most `depth` connections.
/// Keys are followed where they are known, so that a retry loop through a shared exchange does not mark all
/// of its queues.
void mark_reachable(const Graph& graph, const std::vector<std::size_t>& starts, Direction direction,
                    std::optional<std::size_t> depth, std::vector<bool>& marks);

}  // namespace rabbitmq_graph
