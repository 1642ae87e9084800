#pragma once

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// Takes the secrets out of every text that a client or a file gave, whichever reader brought it. Takes and
/// leaves a normalised topology.
void remove_secrets(Topology& topology);

}  // namespace rabbitmq_graph
