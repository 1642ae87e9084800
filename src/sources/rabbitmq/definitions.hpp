#pragma once

#include <array>
#include <string>
#include <string_view>

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/parse/document.hpp"

namespace rabbitmq_graph {

/// The lists of a definitions file that tell something of a topology.
inline constexpr std::array<std::string_view, 8> definitions_sections{
    "exchanges",  "queues",      "bindings",          "policies",
    "parameters", "permissions", "topic_permissions", "vhosts"};

/// Reads a RabbitMQ definitions file. `default_vhost` is for one that names none, such as one vhost's export.
Topology read_definitions(const Document& document, const std::string& default_vhost);

}  // namespace rabbitmq_graph
