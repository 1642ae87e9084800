#include "cli/help.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::size_t meaning_column = 32;
constexpr std::size_t line_width = 100;

std::string term_text(const Term& term) {
  std::string text;
  std::string line = "  " + term.name + " ";
  for (const auto word : split(term.meaning, ' ')) {
    const bool name_too_long =
        text.empty() && line.size() == term.name.size() + 3 && line.size() >= meaning_column;
    if (name_too_long || line.size() + word.size() >= line_width) {
      text.append(line.substr(0, line.find_last_not_of(' ') + 1)) += '\n';
      line.clear();
    }
    line.resize(std::max(line.size(), meaning_column - 1), ' ');
    line.append(" ").append(word);
  }
  return text + line + '\n';
}

}  // namespace

std::vector<std::string> flags_of(const Option& option) {
  if (!option.names.starts_with('-')) return {};
  const auto names = split(option.names, ',');
  return {names.begin(), names.end()};
}

std::string usage_of(const Command& command) {
  std::string usage = "rabbitmq-graph " + command.name + (command.name.empty() ? "" : " ") + "[OPTION]...";
  for (const auto& option : command.options) {
    if (flags_of(option).empty()) {
      usage += (option.required ? " " + option.names : " [" + option.names + "]") +
               (option.repeatable ? "..." : "");
    } else if (option.required) {
      usage += " " + flags_of(option).back() + "=" + option.value;
    }
  }
  return usage;
}

std::vector<Option> all_options(const Command& command) {
  auto options = command.options;
  options.insert(
      options.end(),
      {{.names = "-h,--help", .help = "Print this help; each command has its own", .group = "Help"},
       {.names = "--version", .help = "Print the version", .group = "Help"}});
  return options;
}

std::vector<HelpSection> option_sections(const Command& command) {
  std::vector<HelpSection> sections;
  for (const auto& option : all_options(command)) {
    auto section = std::ranges::find(sections, option.group, &HelpSection::title);
    if (section == sections.end()) section = sections.insert(section, {option.group});
    const auto flags = flags_of(option);
    const std::string name =
        flags.empty() ? option.names : join(flags, ", ") + (option.value.empty() ? "" : "=" + option.value);
    section->terms.push_back({name, option.help});
  }
  return sections;
}

std::vector<HelpSection> general_sections(const std::vector<Command>& commands) {
  HelpSection others{"Commands"};
  for (const auto& command : commands) {
    if (!command.name.empty()) others.terms.push_back({command.name, command.summary});
  }
  HelpSection formats{"Formats"};
  for (const auto& format : all_formats()) {
    formats.terms.push_back(
        {fmt::format("{} ({})", format.name, format.extensions.front()), std::string(format.summary)});
  }
  formats.terms.push_back(
      {"DotFormat, MarkdownTableFormat", "the gem's names for dot and markdown in the apps view"});
  return {others,
          formats,
          {"Environment",
           {{"RABBITMQ_API_URI", "The default for --url"},
            {"RABBITMQ_API_USER, RABBITMQ_API_PASSWORD", "The login, unless the URL has one"},
            {"RABBITMQ_API_TOKEN", "An OAuth 2 bearer token, in place of a login"},
            {"RABBITMQ_URI", "The default for tap's --amqp-url"},
            {"ACTIVEMQ_USER, ACTIVEMQ_PASSWORD", "The login for --activemq-url and --stomp-url"},
            {"MEDIAWIKI_USER, MEDIAWIKI_PASSWORD", "A bot password, for wiki"},
            {"http_proxy, https_proxy, all_proxy, no_proxy", "As in curl; loopback is never proxied"},
            {"SSL_CERT_FILE", "The certificate authorities to trust, in place of the host's"},
            {"NO_COLOR", "Turns colour off"}}},
          {"Exit status",
           {{"0", "Fine"},
            {"1", "A finding: differences, faults, an unroutable message, a stale page"},
            {"2", "The job could not be done"}}}};
}

std::string help_text(const Command& command, const std::vector<Command>& commands) {
  std::string text = fmt::format("{}\n\nUsage: {}\n\nExamples:\n", command.summary, usage_of(command));
  for (const auto& example : command.examples) text += "  " + example + "\n";
  auto sections = option_sections(command);
  if (command.name.empty()) std::ranges::move(general_sections(commands), std::back_inserter(sections));
  for (const auto& section : sections) {
    text += "\n" + section.title + ":\n";
    for (const auto& term : section.terms) text += term_text(term);
  }
  return text;
}

}  // namespace rabbitmq_graph
