#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sources/declared/kubernetes.hpp"

namespace rabbitmq_graph {

/// What the Messaging Topology Operator would make of its resources among these; nothing if there are none.
/// `cluster` chooses where they are for several.
std::optional<Topology> read_operator_resources(const std::vector<Manifest>& manifests,
                                                const std::string& cluster);

}  // namespace rabbitmq_graph
