#pragma once

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/parse/yaml_document.hpp"

namespace rabbitmq_graph {

/// Adds the pipeline of a Wishbone bootstrap file to a normalised topology, which may be empty.
/// `broker_host` is the host that the topology was discovered at; empty if it came from a file.
void add_wishbone(Topology& topology, const YamlDocument& document, const std::string& broker_host);

}  // namespace rabbitmq_graph
