#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace rabbitmq_graph {

/// By one of its flags, such as `-o`; null if there is none.
const Option* find_option(const std::vector<Option>& options, std::string_view flag);

/// Hands each value to its option. Throws Error for an argument that none takes, and suggests one of
/// `commands` for a stray word.
void parse_arguments(const std::vector<Option>& options, const std::vector<std::string>& arguments,
                     const std::vector<std::string>& commands);

/// Parses one line of options, with shell-like quotes, as a wiki marker holds them. Throws Error for any
/// other.
void parse_options(const std::vector<Option>& options, const std::string& line);

}  // namespace rabbitmq_graph
