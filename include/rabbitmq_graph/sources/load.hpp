#pragma once

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/sources/source_options.hpp"

namespace rabbitmq_graph {

/// Discovers or reads the source, merges the `with` files, resolves, and narrows the result to the chosen
/// vhosts.
Topology load_topology(const SourceOptions& options);

}  // namespace rabbitmq_graph
