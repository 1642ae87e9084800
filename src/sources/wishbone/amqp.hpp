#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/model/topology.hpp"
#include "sources/wishbone/module.hpp"

namespace rabbitmq_graph {

struct AmqpModule {
  const WishboneModule* module;
  Ref node;
};

/// Links a pipeline's AMQP inputs and outputs to the queues and exchanges of a normalised topology, or to a
/// node for their broker if that is another one. `broker_host` is as for `add_wishbone`.
void join_amqp_modules(Topology& topology, const std::vector<AmqpModule>& modules,
                       const std::string& broker_host);

}  // namespace rabbitmq_graph
