#include "cli/option_parser.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/help.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/support/url.hpp"

namespace rabbitmq_graph {
namespace {

[[noreturn]] void fail_unknown(const std::string& argument, const std::vector<Option>& options,
                               const std::vector<Command>& commands) {
  // A marker has no commands, no --help and no source.
  const bool on_command_line = commands.size() > 1;
  const std::string see_help = on_command_line ? "; see --help" : "";
  std::vector<std::string> known;
  // A value may be a secret.
  if (argument.starts_with('-')) {
    const std::string flag =
        argument.substr(0, argument.starts_with("--") ? argument.find_first_of("=: ") : 2);
    for (const auto& option : options) std::ranges::copy(flags_of(option), std::back_inserter(known));
    const std::string suggestion = flag.size() > 2 ? did_you_mean(flag, known) : "";
    throw Error("unknown option {}{}", flag, suggestion.empty() ? see_help : suggestion);
  }
  std::transform(commands.begin() + 1, commands.end(), std::back_inserter(known),
                 std::mem_fn(&Command::name));
  const std::string advice = argument.find("://") != std::string::npos
                                 ? "; give a broker's address as --url=URL"
                             : argument.ends_with(".json") ? "; give a file as --read-topology=FILE"
                                                           : did_you_mean(argument, known);
  throw Error("unexpected argument \"{}\"{}", without_credentials(argument),
              advice.empty() || !on_command_line ? see_help : advice);
}

/// Options may precede the command's word, so the top level knows those of all commands.
void declare(CLI::App& app, const Command& command) {
  CLI::App* own = command.name.empty() ? &app : app.add_subcommand(command.name)->fallthrough();
  for (const Option& option : command.options) {
    if (flags_of(option).empty()) {
      own->add_option(option.names)->allow_extra_args(option.repeatable)->take_all();
    } else if (app.get_option_no_throw(flags_of(option).back()) == nullptr) {
      (option.value.empty() ? app.add_flag(option.names)->disable_flag_override()
                            : app.add_option(option.names))
          ->take_all();
    }
  }
}

/// CLI11 wants them last first, and would give `--name=` the next argument for its value.
std::vector<std::string> prepare(const std::vector<std::string>& arguments) {
  std::vector<std::string> prepared;
  const auto end_of_options = std::ranges::find(arguments, "--");
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    const bool is_empty =
        word < end_of_options && word->starts_with("--") && word->find('=') == word->size() - 1;
    prepared.push_back(word->substr(0, word->size() - (is_empty ? 1 : 0)));
    if (is_empty) prepared.emplace_back();
  }
  return {prepared.rbegin(), prepared.rend()};
}

void hand_over(const CLI::App& app, const Command& command, const std::vector<Command>& commands) {
  const CLI::App& own = command.name.empty() ? app : *app.get_subcommand(command.name);
  std::vector<std::pair<const Option*, const CLI::Option*>> given;
  for (const Option& option : command.options) {
    const auto flags = flags_of(option);
    given.emplace_back(&option, flags.empty() ? own.get_option(option.names) : app.get_option(flags.back()));
  }
  for (const auto& extra : app.remaining(true)) {
    if (extra != "--") fail_unknown(extra, command.options, commands);
  }
  for (const CLI::Option* parsed : app.parse_order()) {
    if (std::ranges::none_of(given, [&](const auto& each) { return each.second == parsed; }))
      fail_unknown(parsed->get_name(), command.options, commands);
  }
  for (const auto& [option, parsed] : given) {
    const auto& values = parsed->results();
    if (values.empty() && option->required) throw Error("{} is missing; see --help", option->names);
    for (const auto& value : values) {
      if (option->repeatable || &value == &values.back()) option->take(value);
    }
  }
}

}  // namespace

std::pair<const Command&, Request> parse_arguments(const std::vector<Command>& commands,
                                                   const std::vector<std::string>& arguments) {
  CLI::App app;
  // CLI11's own error for an unknown argument would echo it, with any secret in it.
  app.allow_extras()->require_subcommand(0, 1)->set_help_flag();
  for (const Command& command : commands) declare(app, command);
  if (commands.size() > 1) declare(app, {.options = all_options({})});
  try {
    app.parse(prepare(arguments));
  } catch (const CLI::ParseError& error) {
    const std::string_view message = error.what();
    const std::string_view name = message.substr(0, message.find_first_of(": "));
    throw name.starts_with('-') ? Error("{} needs a value; see --help", name)
                                : Error("--{} takes no value", name);
  }
  const std::string word = app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name();
  const Command& command = *std::ranges::find(commands, word, &Command::name);
  if (commands.size() > 1 && app.count("--help") > 0) return {command, Request::help};
  if (commands.size() > 1 && app.count("--version") > 0) return {command, Request::version};
  hand_over(app, command, commands);
  return {command, Request::run};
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
  parse_arguments({{.options = options}}, words);
}

}  // namespace rabbitmq_graph
