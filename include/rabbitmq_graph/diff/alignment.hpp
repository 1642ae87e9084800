#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

// Steps that make two topologies comparable. Each takes and leaves them normalised.

/// Manifests and Terraform tell nothing of vhosts that they do not mention. Between two such sides, though, a
/// vhost that only one has was added or removed.
void share_declared_vhosts(Topology& before, Topology& after);

/// Where one side leaves something open, it takes the other's word, so that this is no difference. Returns
/// what was thereby not compared.
std::vector<std::string> fill_unknowns(Topology& before, Topology& after);

}  // namespace rabbitmq_graph
