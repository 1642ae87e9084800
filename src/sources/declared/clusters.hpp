#pragma once

#include <string>
#include <vector>

#include "sources/declared/kubernetes.hpp"

namespace rabbitmq_graph {

/// The operator's resources that are meant for one cluster: `wanted`, as NAME or NAMESPACE/NAME, or else the
/// only one. Throws Error, with the choices, if that does not settle it.
std::vector<const Manifest*> of_one_cluster(std::vector<const Manifest*> resources,
                                            const std::string& wanted);

}  // namespace rabbitmq_graph
