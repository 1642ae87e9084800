#include <memory>

#include "cli/filter_arguments.hpp"
#include "cli/loading.hpp"
#include "cli/rendering.hpp"
#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/io/terminal.hpp"

namespace rabbitmq_graph {
namespace {

struct DrawArguments {
  SourceArguments source;
  Filter filter;
  OutputArguments output;
};

std::vector<std::string> draw_formats() {
  std::vector<std::string> names;
  for (const Format& format : all_formats()) names.emplace_back(format.name);
  return names;
}

int draw(const DrawArguments& arguments) {
  OutputArguments output = arguments.output;
  const std::string format = output.choose_format(draw_formats());
  // A contract is no view, but only this one has every application.
  const bool is_contract = find_format(format)->needs_graph;
  if (is_contract) output.view = View::services;
  LoadedSource loaded = load_source(arguments.source);
  if (arguments.source.source.stats && !arguments.source.source.read_topology.empty()) {
    notice("--stats needs a live broker: no file holds figures");
  }
  progress("Drawing");
  output.view = view_for(loaded.topology, output);
  const Graph graph(loaded.topology);
  const TopologyView view(graph, {arguments.filter}, output);
  output.write(view.render(format));
  loaded.commit();
  if (is_contract) return exit_fine;
  if (!arguments.output.view && !output.gem_option) {
    notice(output.view == View::apps ? "drew the apps view, reading routing keys as from_app.entity.actions; "
                                       "--view=flow shows exchanges and queues"
                                     : "drew the flow view; --view=services shows who sends what to whom, "
                                       "and --view=apps reads routing keys as from_app.entity.actions");
  }
  if (std::ranges::count(view.diagram().routes, Evidence::unknown, &Route::evidence) > 0) {
    notice(
        "where no sender is known, an exchange or a queue stands in; to learn the senders, run "
        "`rabbitmq-graph tap --store=tap.db --for=1m --enable-tracing` and add --with=tap.db, or name them "
        "in notes");
  }
  return exit_fine;
}

}  // namespace

Command draw_command() {
  const auto arguments = std::make_shared<DrawArguments>();
  Command command{"",
                  "Discover a message broker's topology and draw who sends what to whom",
                  {"rabbitmq-graph --url=http://localhost:15672 > lab.dot",
                   "rabbitmq-graph --url=http://localhost:15672 --save-topology=topology.json -o lab.png",
                   "rabbitmq-graph --read-topology=topology.json --with=notes.yaml -o lab.html",
                   "rabbitmq-graph --read-topology=definitions.json --focus=orders --depth=2 -o orders.svg"}};
  OutputArguments& output = arguments->output;
  command.add(source_options(arguments->source));
  command.add(filter_options(arguments->filter));
  command.add(view_options(output));
  command.add({format_option(output, draw_formats()),
               output_option(output),
               layout_option(output),
               {.names = "--stats",
                .help = "Show queue depths, rates, consumer counts and known publishers",
                .take = into(arguments->source.source.stats),
                .group = "Output"}});
  command.run = [arguments] { return draw(*arguments); };
  return command;
}

}  // namespace rabbitmq_graph
