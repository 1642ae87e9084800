#pragma once

#include <string>
#include <string_view>

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/parse/json_members.hpp"

namespace rabbitmq_graph {

// Every kind of file that declares RabbitMQ's objects comes down to rows as a definitions file has them.

/// From a row of `vhosts`; empty if it has none.
std::string default_queue_type(const Json& vhost);

/// Adds a row of one of `definitions_sections`, and keeps its place. `vhost` is for a row that names none.
/// Throws Error for a malformed row.
void declare_row(Topology& topology, std::string_view section, const Json& row, std::string_view vhost,
                 const FilePlace& place);

/// Adds what a broker has without being told, and says what no declaration knows. `what` names the source,
/// with its article. Leaves the topology normalised.
void finish_declarations(Topology& topology, std::string_view what);

}  // namespace rabbitmq_graph
