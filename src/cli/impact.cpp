#include <memory>

#include "cli/command.hpp"
#include "cli/loading.hpp"
#include "cli/output_arguments.hpp"
#include "cli/rendering.hpp"
#include "rabbitmq_graph/flow/impact_report.hpp"
#include "rabbitmq_graph/views/impact_view.hpp"

namespace rabbitmq_graph {
namespace {

struct ImpactArguments {
  std::string name;
  std::string path;
  SourceArguments source;
  OutputArguments output;
  std::vector<std::string> formats = with_drawn_formats({"text"});
};

int run_impact(const ImpactArguments& arguments) {
  const OutputArguments& output = arguments.output;
  const std::string format = output.choose_format(arguments.formats);
  LoadedSource source = load_source(with_file(arguments.source, "SOURCE", arguments.path));
  const Graph graph(source.topology);
  ServiceMap map = map_services(graph, Entries::apart);
  const Ref subject = find_subject(map, arguments.name);
  const Impact impact = impact_of_removal(std::move(map), subject);
  const ImpactReport report = report_on_removal(impact, subject);
  const auto story = [&] { return impact_story(report.affected, report.headline); };
  output.write(format == "text"       ? impact_text(report, {output.takes_colour()})
               : format == "markdown" ? impact_markdown(report)
                                      : render_diagram(impact_view(impact, report), format, output, story));
  source.commit();
  return impact.harms.empty() ? exit_fine : exit_finding;
}

}  // namespace

Command impact_command() {
  const auto arguments = std::make_shared<ImpactArguments>();
  Command command{"impact",
                  "Say who is hurt if an exchange, a queue or an application goes",
                  {"rabbitmq-graph impact payments --with=tap.db",
                   "rabbitmq-graph impact queue:orders topology.json --format=markdown",
                   "rabbitmq-graph impact application:billing topology.json -o impact.png"},
                  {{.names = "NAME",
                    .help = "What goes: its name, or KIND:NAME",
                    .take = into(arguments->name),
                    .required = true},
                   {.names = "SOURCE",
                    .value = "FILE",
                    .help = "A topology file; without it, the source",
                    .take = into(arguments->path)}},
                  [arguments] { return run_impact(*arguments); }};
  command.add(source_options(arguments->source));
  command.add({format_option(arguments->output, arguments->formats), output_option(arguments->output),
               layout_option(arguments->output)});
  return command;
}

}  // namespace rabbitmq_graph
