#include "rabbitmq_graph/cli/rendering.hpp"

#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/io/terminal.hpp"

namespace rabbitmq_graph {
namespace {

FormatInput input_for(const Diagram& diagram, const OutputArguments& output) {
  return {diagram, output.layout, {}, [](const std::string& message) { notice(message); }};
}

}  // namespace

std::string render_diagram(const Diagram& diagram, const std::string& format, const OutputArguments& output) {
  return find_format(format)->render(input_for(diagram, output));
}

View view_for(const Topology& topology, const OutputArguments& output) {
  if (output.view) return *output.view;
  return output.gem_option ? View::apps : choose_view(topology);
}

std::string render_topology(const Topology& topology, const std::vector<Filter>& filters,
                            const std::string& format, const OutputArguments& output) {
  const Graph graph(topology);
  const View view = view_for(topology, output);
  const auto draw = [&](View which) {
    return which == View::apps ? apps_view(graph, output.apps, filters) : flow_view(graph, filters);
  };
  const Diagram diagram = draw(view);
  // A focus that names nothing keeps nothing.
  for (std::size_t i = 0; diagram.nodes.empty() && i < filters.size(); ++i) {
    view == View::apps ? require_apps_focus(filters[i], graph) : require_focus(filters[i], {&graph});
  }
  FormatInput input = input_for(diagram, output);
  input.other_view = [&] { return draw(view == View::apps ? View::flow : View::apps); };
  return find_format(format)->render(input);
}

}  // namespace rabbitmq_graph
