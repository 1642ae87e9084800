#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/cli/output_arguments.hpp"

namespace rabbitmq_graph {

/// Renders a finished diagram, such as a route or a diff, in a format of the registry.
std::string render_diagram(const Diagram& diagram, const std::string& format, const OutputArguments& output);

/// The view that the arguments ask for, else the one that suits the topology.
View view_for(const Topology& topology, const OutputArguments& output);

/// Draws a topology in that view.
std::string render_topology(const Topology& topology, const std::vector<Filter>& filters,
                            const std::string& format, const OutputArguments& output);

}  // namespace rabbitmq_graph
