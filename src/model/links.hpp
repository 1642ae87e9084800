#pragma once

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// Adds the queues that shovels declare on this broker when they start.
void declare_shovel_queues(Topology& topology);

/// Adds a Link for each shovel, and for each upstream that a policy gives an exchange or a queue. The
/// policies have been applied.
void add_plugin_links(Topology& topology);

}  // namespace rabbitmq_graph
