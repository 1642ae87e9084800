#pragma once

#include "rabbitmq_graph/views/diagram.hpp"
#include "rabbitmq_graph/views/filter.hpp"

namespace rabbitmq_graph {

/// Keeps whole routes of an apps or services diagram, by any name along them: the queue's and the exchange's
/// too.
/// `--depth` counts routes. Routes are `Diagram::routes`; `Diagram::edges` holds only the other connections.
void filter_routes(Diagram& diagram, const Filter& filter);

}  // namespace rabbitmq_graph
