#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace rabbitmq_graph {

/// Drawing comes first.
std::vector<Command> all_commands();

/// Parses the arguments after the program's name and runs their command. Returns the exit status.
int run_command_line(const std::vector<std::string>& arguments);

}  // namespace rabbitmq_graph
