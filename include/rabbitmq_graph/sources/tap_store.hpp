#pragma once

#include <string>

#include "rabbitmq_graph/model/application_names.hpp"

namespace rabbitmq_graph {

/// Adds the publishers that a `tap` store recorded to a normalised topology, which may be empty.
void add_tap_store(Topology& topology, const std::string& path, const ApplicationRules& rules);

}  // namespace rabbitmq_graph
