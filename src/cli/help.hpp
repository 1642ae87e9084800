#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"

namespace rabbitmq_graph {

struct Term {
  std::string name;
  std::string meaning;
};

struct HelpSection {
  std::string title;
  std::vector<Term> terms;
};

/// `--output` and `-o`, or nothing for a positional argument.
std::vector<std::string> flags_of(const Option& option);

/// `rabbitmq-graph route [OPTION]... EXCHANGE KEY`
std::string usage_of(const Command& command);

/// A command's own options, then `--help` and `--version`.
std::vector<Option> all_options(const Command& command);

/// A command's options, by their groups.
std::vector<HelpSection> option_sections(const Command& command);

/// What holds for the whole program: commands, formats, environment variables and exit statuses.
std::vector<HelpSection> general_sections(const std::vector<Command>& commands);

/// The text of `--help`.
std::string help_text(const Command& command, const std::vector<Command>& commands);

}  // namespace rabbitmq_graph
