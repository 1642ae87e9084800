#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/cli/command.hpp"

namespace rabbitmq_graph {

/// Drawing comes first.
std::vector<Command> all_commands();

/// Parses the arguments after the program's name and runs their command. Returns the exit status.
int run_command_line(const std::vector<std::string>& arguments);

/// Parses one line of options, with shell-like quotes, as a wiki marker holds them. Throws Error for any
/// other.
void parse_options(const std::vector<Option>& options, const std::string& line);

}  // namespace rabbitmq_graph
