#pragma once

#include <string_view>

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// Whether federation, or a running `tap`, made the queue or exchange of that name for its own use.
bool is_plugin_object(std::string_view name);

/// Takes out those objects, and the queues and consumers of the shovels and federation that are among the
/// links. What another broker federates from this one becomes a link to that broker. Normalises the topology.
void remove_plugin_objects(Topology& topology);

}  // namespace rabbitmq_graph
