// Writes the man page and the shell completions into the current folder.
#include <exception>

#include "cli/command_line.hpp"
#include "cli/manuals.hpp"
#include "rabbitmq_graph/io/files.hpp"
#include "rabbitmq_graph/io/terminal.hpp"

int main() try {
  using namespace rabbitmq_graph;
  const auto commands = all_commands();
  StagedFile("rabbitmq-graph.1", man_page(commands), FileRole::result).commit();
  StagedFile("rabbitmq-graph.bash", bash_completion(commands), FileRole::result).commit();
  StagedFile("_rabbitmq-graph", zsh_completion(commands), FileRole::result).commit();
  StagedFile("rabbitmq-graph.fish", fish_completion(commands), FileRole::result).commit();
} catch (const std::exception& error) {
  rabbitmq_graph::notice(error.what());
  return rabbitmq_graph::exit_failure;
}
