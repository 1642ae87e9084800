#pragma once

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/parse/document.hpp"

namespace rabbitmq_graph {

/// Adds the destinations and forwarding rules of an `activemq.xml` to a normalised topology, which may be
/// empty.
void add_activemq_xml(Topology& topology, const Document& document);

}  // namespace rabbitmq_graph
