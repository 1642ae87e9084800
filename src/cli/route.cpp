#include "cli/loading.hpp"
#include "cli/rendering.hpp"
#include "rabbitmq_graph/flow/headers.hpp"
#include "rabbitmq_graph/flow/route_report.hpp"
#include "rabbitmq_graph/views/route_view.hpp"

namespace rabbitmq_graph {
namespace {

struct RouteArguments {
  Message message;
  SourceArguments source;
  OutputArguments output;
  std::vector<std::string> formats = with_drawn_formats({"text"});
};

int run_route(const RouteArguments& arguments) {
  const OutputArguments& output = arguments.output;
  const std::string format = output.choose_format(arguments.formats);
  LoadedSource source = load_source(arguments.source);
  const Graph graph(source.topology);
  const Journey journey = trace_route(graph, arguments.message);
  output.write(format == "text" ? route_text(graph, journey, {output.takes_colour()})
                                : render_diagram(route_view(graph, journey), format, output,
                                                 [&] { return route_story(graph, journey); }));
  source.commit();
  return journey.unroutable ? exit_finding : exit_fine;
}

}  // namespace

Command route_command() {
  const auto arguments = std::make_shared<RouteArguments>();
  Message& message = arguments->message;
  Command command{
      "route",
      "Show where a message would go, without sending one",
      {"rabbitmq-graph route orders order.created.eu",
       "rabbitmq-graph route documents '' --header=format=pdf --header=pages=12",
       "rabbitmq-graph route orders order.created.eu --read-topology=topology.json -o route.png"},
      {{.names = "EXCHANGE",
        .help = "Where the message is published; '' for the default exchange",
        .take = into(message.exchange),
        .required = true},
       {.names = "KEY", .help = "Its routing key", .take = into(message.routing_key), .required = true},
       {.names = "--header",
        .value = "NAME=VALUE",
        .help = "A header; 5 and true are a number and a boolean, '\"5\"' is a string",
        .take = [&message](const std::string& header) { add_header(message.headers, header); },
        .repeatable = true}},
      [arguments] { return run_route(*arguments); }};
  command.add(source_options(arguments->source));
  command.add({format_option(arguments->output, arguments->formats), output_option(arguments->output),
               layout_option(arguments->output)});
  return command;
}

}  // namespace rabbitmq_graph
