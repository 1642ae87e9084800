#pragma once

#include <string_view>

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// Begins the names of a running tap's queues on RabbitMQ, and its client id on ActiveMQ.
inline constexpr std::string_view tap_name_prefix = "rabbitmq-graph.tap.";

/// Works out what a broker would, as far as the source has not: which queues shovels declare, each queue's
/// type, which policies apply, and where shovels and federation lead. Then it takes out what plugins make for
/// themselves, and folds generated names. Takes and leaves a normalised topology.
void resolve(Topology& topology);

/// A tap sees a shovel publish as it sees any client. This takes out the publishers that a link stands for.
void remove_link_publishers(Topology& topology);

}  // namespace rabbitmq_graph
