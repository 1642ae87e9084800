#pragma once

#include "rabbitmq_graph/model/application_names.hpp"
#include "rabbitmq_graph/sources/rabbitmq/management_api.hpp"

namespace rabbitmq_graph {

/// Reads a live RabbitMQ: the lean lists at once, then only what the account or the options call for.
Topology discover(ManagementApi& api, const SourceOptions& options, const ApplicationRules& rules);

}  // namespace rabbitmq_graph
