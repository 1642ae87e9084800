#include "cli/rendering.hpp"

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

TopologyView::TopologyView(const Graph& graph, std::vector<Filter> filters, const OutputArguments& output)
    : graph_(graph),
      filters_(std::move(filters)),
      output_(output),
      diagram_(draw(view_for(graph.topology(), output))) {
  // A focus that names nothing keeps nothing.
  if (!diagram_.nodes.empty()) return;
  for (const Filter& filter : filters_) {
    diagram_.view == View::apps ? require_apps_focus(filter, graph) : require_focus(filter, {&graph});
  }
}

std::string TopologyView::render(const std::string& format) const {
  const Diagram& shown = output_.group_by ? grouped(diagram_, *output_.group_by) : diagram_;
  FormatInput input = input_for(shown, output_);
  input.other_view = [this] { return draw(diagram_.view == View::apps ? View::flow : View::apps); };
  return find_format(format)->render(input);
}

Diagram TopologyView::draw(View view) const {
  return view == View::apps ? apps_view(graph_, output_.apps, filters_) : flow_view(graph_, filters_);
}

}  // namespace rabbitmq_graph
