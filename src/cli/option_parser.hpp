#pragma once

#include <string>
#include <utility>
#include <vector>

#include "cli/command.hpp"

namespace rabbitmq_graph {

enum class Request { run, help, version };

/// Finds the command, of which the first needs no word, and hands each value to its option. Throws Error for
/// an argument that none takes.
std::pair<const Command&, Request> parse_arguments(const std::vector<Command>& commands,
                                                   const std::vector<std::string>& arguments);

/// Parses one line of options, with shell-like quotes, as a wiki marker holds them. Throws Error for any
/// other.
void parse_options(const std::vector<Option>& options, const std::string& line);

}  // namespace rabbitmq_graph
