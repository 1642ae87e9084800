#include "cli/command_line.hpp"

#include <algorithm>

#include "cli/help.hpp"
#include "cli/option_parser.hpp"
#include "rabbitmq_graph/io/files.hpp"

namespace rabbitmq_graph {
namespace {

/// The command's word may follow options, as in `--url=... check`.
std::size_t position_of_command(const std::vector<std::string>& arguments,
                                const std::vector<Command>& commands) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!arguments[i].starts_with('-')) return i;
    const auto takes_next = [&](const Command& command) {
      const Option* option = find_option(command.options, arguments[i]);
      return option != nullptr && !option->value.empty();
    };
    if (std::ranges::any_of(commands, takes_next)) ++i;
  }
  return arguments.size();
}

}  // namespace

std::vector<Command> all_commands() {
  return {draw_command(), diff_command(), check_command(), route_command(), wiki_command(), tap_command()};
}

int run_command_line(const std::vector<std::string>& arguments) {
  const std::vector<Command> commands = all_commands();
  const Command* chosen = &commands.front();
  std::vector<std::string> rest = arguments;
  std::vector<std::string> words;
  const std::size_t position = position_of_command(arguments, commands);
  for (const auto& command : commands) {
    if (command.name.empty()) continue;
    words.push_back(command.name);
    if (position == arguments.size() || arguments[position] != command.name) continue;
    chosen = &command;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(position));
  }
  for (auto argument = rest.begin(); argument != rest.end() && *argument != "--"; ++argument) {
    if (*argument != "-h" && *argument != "--help" && *argument != "--version") continue;
    write_stdout(*argument == "--version" ? "rabbitmq-graph " RABBITMQ_GRAPH_VERSION "\n"
                                          : help_text(*chosen, commands));
    return exit_fine;
  }
  parse_arguments(chosen->options, rest, words);
  return chosen->run();
}

}  // namespace rabbitmq_graph
