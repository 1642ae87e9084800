#include "cli/diff_sides.hpp"
#include "cli/filter_arguments.hpp"
#include "cli/rendering.hpp"
#include "rabbitmq_graph/diff/report.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/views/diff_view.hpp"
#include "rabbitmq_graph/views/report_filter.hpp"

namespace rabbitmq_graph {
namespace {

struct DiffArguments {
  std::string old_path;
  std::string new_path;
  SourceArguments source;
  VhostNames vhost_names;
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

int run_diff(const DiffArguments& arguments) {
  const OutputArguments& output = arguments.output;
  const std::string format = output.choose_format(arguments.formats);
  DiffSides sides = load_sides(arguments.old_path, new_source(arguments), arguments.vhost_names);
  const Graph old_graph(sides.before);
  const Graph new_graph(sides.after.topology);
  require_matches(arguments.filter, {&old_graph, &new_graph});
  const Compared before{old_graph, select_for_report(old_graph, arguments.filter)};
  const Compared after{new_graph, select_for_report(new_graph, arguments.filter)};
  Diff diff = diff_topologies(before, after);
  sides.qualify(diff);
  const auto story = [&] {
    return diff_story(old_graph, new_graph, diff, arguments.filter,
                      "Changes: " + sides.before_name + " → " + sides.after_name);
  };
  output.write(format == "text" ? diff_text(diff, {output.takes_colour()})
               : format == "markdown"
                   ? diff_markdown(diff)
                   : render_diagram(diff_view(before, after, diff), format, output, story));
  sides.after.commit();
  return diff.differences.empty() ? exit_fine : exit_finding;
}

}  // namespace

Command diff_command() {
  const auto arguments = std::make_shared<DiffArguments>();
  Command command{
      "diff",
      "Say what changed between two topologies",
      {"rabbitmq-graph diff topology.json", "rabbitmq-graph diff old.json new.json --format=markdown",
       "rabbitmq-graph diff definitions.json --vhost=shop -o drift.png", "rabbitmq-graph diff plan.json"},
      {{.names = "OLD",
        .value = "FILE",
        .help = "A snapshot or any other topology file. A Terraform plan alone is both sides.",
        .take = into(arguments->old_path),
        .required = true},
       {.names = "NEW",
        .value = "FILE",
        .help = "Another such file; without it, the source",
        .take = into(arguments->new_path)},
       {.names = "--map-vhost",
        .value = "OLD=NEW",
        .help = "Compare a vhost with one of another name; repeatable",
        .take = std::bind_front(add_vhost_name, std::ref(arguments->vhost_names)),
        .repeatable = true}},
      [arguments] { return run_diff(*arguments); }};
  command.add(source_options(arguments->source));
  command.add(filter_options(arguments->filter));
  command.add({format_option(arguments->output, arguments->formats), output_option(arguments->output),
               layout_option(arguments->output)});
  return command;
}

}  // namespace rabbitmq_graph
