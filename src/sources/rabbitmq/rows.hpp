#pragma once

#include <string_view>

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/parse/json_members.hpp"

namespace rabbitmq_graph {

// The management API, definitions files and our snapshots spell these objects alike. `vhost` is for a row
// that names none. Each throws Error for a malformed row.

Queue read_queue(const Json& row, std::string_view vhost);
Binding read_binding(const Json& row, std::string_view vhost);

/// Adds a row of the list `section` if that is exchanges, queues, bindings, policies, operator_policies,
/// parameters or permissions, and says whether it was. The default exchange and its bindings are left out.
bool add_rabbitmq_row(Topology& topology, std::string_view section, const Json& row, std::string_view vhost);

}  // namespace rabbitmq_graph
