#include "cli/filter_arguments.hpp"
#include "cli/loading.hpp"
#include "cli/rendering.hpp"
#include "rabbitmq_graph/diff/report.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/model/temporary_names.hpp"
#include "rabbitmq_graph/sources/load.hpp"
#include "rabbitmq_graph/views/diff_view.hpp"
#include "rabbitmq_graph/views/report_filter.hpp"

namespace rabbitmq_graph {
namespace {

struct DiffArguments {
  std::string old_path;
  std::string new_path;
  SourceArguments source;
  Filter filter;
  OutputArguments output;
  std::vector<std::string> formats = with_drawn_formats({"text"});
};

SourceArguments new_source(const DiffArguments& arguments) {
  SourceArguments source = with_file(arguments.source, "NEW", arguments.new_path);
  if (arguments.old_path.empty()) throw Error("OLD is empty; it names a snapshot or definitions file");
  if (arguments.old_path == "-" && source.source.read_topology == "-")
    throw Error("only one side can be stdin");
  return source;
}

/// A broker's address may hold a password, and is left out.
std::string side_name(const std::string& path) {
  return path.empty() ? "the live broker" : path == "-" ? "stdin" : path;
}

int run_diff(const DiffArguments& arguments) {
  const OutputArguments& output = arguments.output;
  const std::string format = output.choose_format(arguments.formats);
  const SourceArguments source_arguments = new_source(arguments);
  Topology old_topology =
      load_topology({.read_topology = arguments.old_path, .vhosts = arguments.source.source.vhosts});
  require_some_vhost(old_topology, arguments.old_path);
  LoadedSource source =
      load_source(source_arguments, std::bind_front(misses_consumer_of, std::cref(old_topology)));
  require_vhosts_of(old_topology, arguments.old_path, source.topology);
  forget_idle_instances(old_topology, source.topology);

  const Graph old_graph(old_topology);
  const Graph new_graph(source.topology);
  require_focus(arguments.filter, {&old_graph, &new_graph});
  const Compared before{old_graph, select_for_report(old_graph, arguments.filter)};
  const Compared after{new_graph, select_for_report(new_graph, arguments.filter)};
  const Diff diff = diff_topologies(before, after);
  const auto story = [&] {
    const std::string sides =
        side_name(arguments.old_path) + " → " + side_name(source_arguments.source.read_topology);
    return diff_story(old_graph, new_graph, diff, arguments.filter, "Changes: " + sides);
  };
  output.write(format == "text" ? diff_text(diff, {output.takes_colour()})
               : format == "markdown"
                   ? diff_markdown(diff)
                   : render_diagram(diff_view(before, after, diff), format, output, story));
  source.commit();
  return diff.differences.empty() ? exit_fine : exit_finding;
}

}  // namespace

Command diff_command() {
  const auto arguments = std::make_shared<DiffArguments>();
  Command command{
      "diff",
      "Say what changed between two topologies",
      {"rabbitmq-graph diff topology.json", "rabbitmq-graph diff old.json new.json --format=markdown",
       "rabbitmq-graph diff definitions.json --vhost=shop -o drift.png"},
      {{.names = "OLD",
        .value = "FILE",
        .help = "A snapshot, a definitions export or any other topology file",
        .take = into(arguments->old_path),
        .required = true},
       {.names = "NEW",
        .value = "FILE",
        .help = "Another such file; without it, the source",
        .take = into(arguments->new_path)}},
      [arguments] { return run_diff(*arguments); }};
  command.add(source_options(arguments->source));
  command.add(filter_options(arguments->filter));
  command.add({format_option(arguments->output, arguments->formats), output_option(arguments->output),
               layout_option(arguments->output)});
  return command;
}

}  // namespace rabbitmq_graph
