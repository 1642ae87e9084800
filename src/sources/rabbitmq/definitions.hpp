#pragma once

#include <string>

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/parse/document.hpp"

namespace rabbitmq_graph {

/// Reads a RabbitMQ definitions file as a broker would load it: with the built-in exchanges, and each policy
/// applied. `default_vhost` is for a file that names none, such as one vhost's export.
Topology read_definitions(const Document& document, const std::string& default_vhost);

}  // namespace rabbitmq_graph
