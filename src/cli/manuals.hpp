#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"

namespace rabbitmq_graph {

// Made at build time from the commands' own definitions, drawing first.

std::string man_page(const std::vector<Command>& commands);
std::string bash_completion(const std::vector<Command>& commands);
std::string zsh_completion(const std::vector<Command>& commands);
std::string fish_completion(const std::vector<Command>& commands);

}  // namespace rabbitmq_graph
