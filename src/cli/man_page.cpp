#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "cli/help.hpp"
#include "cli/manuals.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

std::string roff(std::string_view text) {
  return "\\&" + replace_all(replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq") + "\n";
}

std::string terms_of(const HelpSection& section) {
  std::string text;
  for (const auto& term : section.terms) text += ".TP\n.B " + roff(term.name) + roff(term.meaning);
  return text;
}

std::string heading(std::string title) {
  for (char& c : title) c = static_cast<char>(std::toupper(c));
  return ".SH " + title + "\n";
}

/// A group of options that drawing has too is only named.
std::string command_section(const Command& command, const Command& drawing) {
  std::string text =
      heading(command.name.empty() ? "drawing" : command.name) + roff(command.summary + ".") + ".PP\n.nf\n";
  for (const auto& example : command.examples) text += roff(example);
  text += ".fi\n";
  const auto shared = option_sections(drawing);
  for (const auto& section : option_sections(command)) {
    const bool repeats = &command != &drawing && std::ranges::any_of(shared, [&](const HelpSection& known) {
      return terms_of(known) == terms_of(section);
    });
    text += ".SS " + section.title + "\n" + (repeats ? "As for drawing.\n" : terms_of(section));
  }
  return text;
}

}  // namespace

std::string man_page(const std::vector<Command>& commands) {
  std::string text = ".TH RABBITMQ\\-GRAPH 1\n.nh\n.ad l\n.SH NAME\nrabbitmq\\-graph \\- " +
                     lower_case(commands.front().summary) + "\n.SH SYNOPSIS\n.nf\n";
  for (const auto& command : commands) text += roff(usage_of(command));
  text += ".fi\n";
  for (const auto& command : commands) text += command_section(command, commands.front());
  for (const auto& section : general_sections(commands)) text += heading(section.title) + terms_of(section);
  return text + ".SH SEE ALSO\nThe manual and the examples are installed in share/doc/rabbitmq\\-graph.\n";
}

}  // namespace rabbitmq_graph
