#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/output_arguments.hpp"
#include "rabbitmq_graph/views/story.hpp"

namespace rabbitmq_graph {

/// Renders a finished diagram, such as a route or a diff, in a format of the registry.
std::string render_diagram(const Diagram& diagram, const std::string& format, const OutputArguments& output,
                           std::function<Story()> story);

/// The view that the arguments ask for, else the one that suits the topology.
View view_for(const Topology& topology, const OutputArguments& output);

/// A topology in that view. The graph and the arguments must outlive it.
class TopologyView {
 public:
  TopologyView(const Graph& graph, std::vector<Filter> filters, const OutputArguments& output);

  const Diagram& diagram() const { return diagram_; }
  std::string render(const std::string& format) const;

 private:
  Diagram draw(View view) const;
  std::vector<Diagram> draw_all() const;
  Story findings() const;

  const Graph& graph_;
  std::vector<Filter> filters_;
  const OutputArguments& output_;
  Diagram diagram_;
};

}  // namespace rabbitmq_graph
