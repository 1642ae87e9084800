#pragma once

#include "rabbitmq_graph/sources/source_options.hpp"
#include "tap/publisher_names.hpp"

namespace rabbitmq_graph {

/// Lists a RabbitMQ's clients under the names that discovery gives them.
ConnectionLister rabbitmq_connection_lister(const SourceOptions& options);

}  // namespace rabbitmq_graph
