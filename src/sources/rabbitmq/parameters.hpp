#pragma once

#include <string_view>

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/parse/json_members.hpp"

namespace rabbitmq_graph {

/// Adds a row of `parameters` if it is a shovel, an upstream or a set of them. Only settings that hold no
/// secret are kept, and no credential of a URI.
void add_link_parameter(LinkParameters& parameters, const Json& row, std::string_view vhost);

/// Rows of `shovels` and `federation-links` tell less, and only of what is running. A parameter of the same
/// name comes first.
void add_shovel_status(LinkParameters& parameters, const Json& row);
void add_federation_status(LinkParameters& parameters, const Json& row);

}  // namespace rabbitmq_graph
