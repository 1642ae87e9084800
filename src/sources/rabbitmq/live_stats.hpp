#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/sources/rabbitmq/live_clients.hpp"
#include "rabbitmq_graph/sources/rabbitmq/management_api.hpp"

namespace rabbitmq_graph {

/// Enqueues the requests behind `--stats` and `--unused`. Each scope is empty or `/VHOST`. If the broker
/// keeps detailed rates, each exchange that has had messages is also asked who sent them.
void request_stats(ManagementApi& api, const std::vector<std::string>& scopes, Topology& topology,
                   LiveClients& clients);

/// A queue's count of its consumers lags behind the list of them. This raises a zero that the list belies.
void count_listed_consumers(Topology& topology);

}  // namespace rabbitmq_graph
