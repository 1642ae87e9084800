#include "cli/command_line.hpp"

#include "cli/help.hpp"
#include "cli/option_parser.hpp"
#include "rabbitmq_graph/io/files.hpp"

namespace rabbitmq_graph {

std::vector<Command> all_commands() {
  return {draw_command(),   diff_command(), check_command(), route_command(),
          impact_command(), wiki_command(), tap_command()};
}

int run_command_line(const std::vector<std::string>& arguments) {
  const std::vector<Command> commands = all_commands();
  const auto [command, request] = parse_arguments(commands, arguments);
  if (request == Request::run) return command.run();
  write_stdout(request == Request::help ? help_text(command, commands)
                                        : "rabbitmq-graph " RABBITMQ_GRAPH_VERSION "\n");
  return exit_fine;
}

}  // namespace rabbitmq_graph
