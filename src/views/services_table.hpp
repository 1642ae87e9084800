#pragma once

#include "rabbitmq_graph/views/diagram.hpp"
#include "rabbitmq_graph/views/tables.hpp"

namespace rabbitmq_graph {

/// For each service, what it sends to whom and what it gets from whom.
Table services_table(const Diagram& diagram);

}  // namespace rabbitmq_graph
