#pragma once

#include "rabbitmq_graph/model/application_names.hpp"
#include "rabbitmq_graph/sources/source_options.hpp"

namespace rabbitmq_graph {

/// Reads the broker behind `options.activemq_url` in one Jolokia request.
Topology discover_activemq(const SourceOptions& options, const ApplicationRules& rules);

}  // namespace rabbitmq_graph
