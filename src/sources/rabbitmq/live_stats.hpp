#pragma once

#include <string>

#include "rabbitmq_graph/sources/rabbitmq/live_clients.hpp"
#include "rabbitmq_graph/sources/rabbitmq/management_api.hpp"

namespace rabbitmq_graph {

/// Enqueues the requests behind `--stats`. `scope` is empty or `/VHOST`. With `detailed_rates`, each exchange
/// that has had messages is also asked who sent them.
void request_stats(ManagementApi& api, const std::string& scope, bool detailed_rates, Topology& topology,
                   LiveClients& clients);

}  // namespace rabbitmq_graph
