#include "cli/rendering.hpp"

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/views/report_filter.hpp"

namespace rabbitmq_graph {
namespace {

FormatInput input_for(const Diagram& diagram, const OutputArguments& output) {
  return {diagram, output.layout, [](const std::string& message) { notice(message); }};
}

}  // namespace

std::string render_diagram(const Diagram& diagram, const std::string& format, const OutputArguments& output,
                           std::function<Story()> story) {
  FormatInput input = input_for(diagram, output);
  input.story = std::move(story);
  return find_format(format)->render(input);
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
  require_focus(filters_, graph, diagram_);
}

std::string TopologyView::render(const std::string& format) const {
  const Diagram& shown = output_.group_by ? grouped(diagram_, *output_.group_by) : diagram_;
  FormatInput input = input_for(shown, output_);
  input.graph = &graph_;
  input.views = [this] { return draw_all(); };
  input.group_by = output_.group_by;
  input.story = [this] { return findings(); };
  return find_format(format)->render(input);
}

std::vector<Diagram> TopologyView::draw_all() const {
  std::vector<Diagram> views{diagram_};
  for (const ViewKind& kind : all_views()) {
    if (kind.view == diagram_.view) continue;
    try {
      if (Diagram other = draw(kind.view); !other.nodes.empty()) views.push_back(std::move(other));
    } catch (const Error& error) {
      // A limit of a view that nobody asked for is no reason to fail.
      views.front().notes.push_back(
          fmt::format("the {} view is left out: {}", name_of(kind.view), error.what()));
    }
  }
  return views;
}

Story TopologyView::findings() const {
  try {
    return findings_story(graph_, check_topology(graph_, {}, select_for_report(graph_, filters_.front())));
  } catch (const Error& error) {
    return {"", {{"Not checked", "", {{error.what()}}}}};
  }
}

Diagram TopologyView::draw(View view) const { return draw_view(view, graph_, output_.apps, filters_); }

}  // namespace rabbitmq_graph
