#pragma once

#include <string>
#include <string_view>

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// Whether the topology bears out the gem's convention, that a key is `from_app.entity.actions`. Reading
/// other keys by it would invent applications.
bool follows_key_convention(const Topology& topology);

}  // namespace rabbitmq_graph
