#pragma once

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// Puts what was read from LavinMQ, which has nearly RabbitMQ's API, in RabbitMQ's terms.
void translate_lavinmq(Topology& topology);

}  // namespace rabbitmq_graph
