#pragma once

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// Whether a client library makes this binding for every service, used or not, so that it is no sign of a
/// sender.
bool is_made_in_any_case(const Topology& topology, const Binding& binding);

}  // namespace rabbitmq_graph
