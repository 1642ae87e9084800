#pragma once

#include "rabbitmq_graph/flow/impact_report.hpp"
#include "rabbitmq_graph/views/diagram.hpp"

namespace rabbitmq_graph {

/// The services that are hurt, and the flows that break or depend on those that do.
Diagram impact_view(const Impact& impact, const ImpactReport& report);

}  // namespace rabbitmq_graph
