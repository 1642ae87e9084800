#pragma once

#include "rabbitmq_graph/model/application_names.hpp"
#include "rabbitmq_graph/parse/document.hpp"

namespace rabbitmq_graph {

/// Reads what the Ruby gem's `--save-topology` wrote: a list of queue, routing key and consumer tag.
Topology read_gem_snapshot(const Document& document, const ApplicationRules& rules);

}  // namespace rabbitmq_graph
