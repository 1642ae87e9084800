#include "cli/option_parser.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/help.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/url.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

[[noreturn]] void fail_unknown(const std::string& argument, const std::vector<Option>& options,
                               const std::vector<std::string>& commands) {
  // A marker has no commands, no --help and no source.
  const bool on_command_line = !commands.empty();
  const std::string see_help = on_command_line ? "; see --help" : "";
  // A value may be a secret.
  if (argument.starts_with('-')) {
    const std::string flag =
        argument.substr(0, argument.starts_with("--") ? argument.find_first_of("=: ") : 2);
    std::vector<std::string> known;
    for (const auto& option : options) std::ranges::copy(flags_of(option), std::back_inserter(known));
    const std::string suggestion = flag.size() > 2 ? did_you_mean(flag, known) : "";
    throw Error("unknown option {}{}", flag, suggestion.empty() ? see_help : suggestion);
  }
  const std::string advice = argument.find("://") != std::string::npos
                                 ? "; give a broker's address as --url=URL"
                             : argument.ends_with(".json") ? "; give a file as --read-topology=FILE"
                                                           : did_you_mean(argument, commands);
  throw Error("unexpected argument \"{}\"{}", without_credentials(argument),
              advice.empty() || !on_command_line ? see_help : advice);
}

/// CLI11 would give `--name=` the next argument for its value, and would echo a bad value that may be a
/// secret.
std::vector<std::string> prepare(const std::vector<Option>& options,
                                 const std::vector<std::string>& arguments) {
  std::vector<std::string> prepared;
  bool only_positionals = false;
  for (const auto& argument : arguments) {
    only_positionals = only_positionals || argument == "--";
    const auto equals =
        only_positionals || !argument.starts_with("--") ? std::string::npos : argument.find('=');
    const Option* option =
        equals == std::string::npos ? nullptr : find_option(options, argument.substr(0, equals));
    if (option != nullptr && option->value.empty())
      throw Error("{} takes no value", argument.substr(0, equals));
    if (option != nullptr && equals + 1 == argument.size()) {
      prepared.insert(prepared.end(), {argument.substr(0, equals), ""});
    } else {
      prepared.push_back(argument);
    }
  }
  std::ranges::reverse(prepared);
  return prepared;
}

}  // namespace

const Option* find_option(const std::vector<Option>& options, std::string_view flag) {
  for (const auto& option : options) {
    if (std::ranges::count(flags_of(option), flag) > 0) return &option;
  }
  return nullptr;
}

void parse_arguments(const std::vector<Option>& options, const std::vector<std::string>& arguments,
                     const std::vector<std::string>& commands) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  app.allow_windows_style_options(false);
  std::vector<const CLI::Option*> parsed;
  for (const auto& option : options) {
    const bool positional = flags_of(option).empty();
    CLI::Option* added =
        option.value.empty() && !positional ? app.add_flag(option.names) : app.add_option(option.names);
    if (positional && option.repeatable) added->expected(1, -1)->allow_extra_args();
    if (!positional || option.repeatable) added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    parsed.push_back(added);
  }
  try {
    app.parse(prepare(options, arguments));
  } catch (const CLI::ParseError& error) {
    const std::string_view message = error.what();
    throw Error("{} needs a value; see --help", message.substr(0, message.find(':')));
  }
  for (const auto& extra : app.remaining()) {
    if (extra != "--") fail_unknown(extra, options, commands);
  }
  for (std::size_t i = 0; i < options.size(); ++i) {
    const Option& option = options[i];
    const auto& values = parsed[i]->results();
    if (values.empty() && option.required) throw Error("{} is missing; see --help", option.names);
    for (const auto& value : values) {
      if (option.repeatable || &value == &values.back())
        option.take(option.value.empty() && option.names.starts_with('-') ? "" : value);
    }
  }
}

void parse_options(const std::vector<Option>& options, const std::string& line) {
  // Quotes may start inside a word, as in --focus="a b"; a backslash stays, for patterns.
  std::vector<std::string> words;
  bool in_word = false;
  char quote = '\0';
  for (const char c : line) {
    if (quote == '\0' && trim({&c, 1}).empty()) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (quote == '\0' ? c == '"' || c == '\'' : c == quote) {
      quote = quote == '\0' ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  if (quote != '\0') throw Error("a quote is not closed");
  parse_arguments(options, words, {});
}

}  // namespace rabbitmq_graph
