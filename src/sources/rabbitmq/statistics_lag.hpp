#pragma once

#include <set>
#include <string>

#include "rabbitmq_graph/sources/rabbitmq/management_api.hpp"

// The API lists connections and consumers from statistics, which the broker gathers every five seconds.

namespace rabbitmq_graph {

/// After the API's `wait`, the connections that have closed are gone from the set.
void request_still_open(ManagementApi& api, std::set<std::string>& socket_names);

/// Waits until each of these open connections is in the statistics or has closed. Returns whether any stayed,
/// and so may have consumers that are listed only now.
bool await_connections(ManagementApi& api, std::set<std::string> socket_names);

/// Waits until whoever consumes now is listed.
void await_statistics();

}  // namespace rabbitmq_graph
