#include <fmt/format.h>

#include "cli/help.hpp"
#include "cli/manuals.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

std::string command_words(const std::vector<Command>& commands, std::string_view separator) {
  std::vector<std::string> words;
  for (const auto& command : commands) {
    if (!command.name.empty()) words.push_back(command.name);
  }
  return join(words, separator);
}

bool takes_file(const Option& option) { return option.value == "FILE" || option.value == "PAGE"; }

}  // namespace

std::string bash_completion(const std::vector<Command>& commands) {
  std::string flags;
  std::string values;
  for (const auto& command : commands) {
    std::vector<std::string> words;
    for (const auto& option : all_options(command)) {
      for (const auto& flag : flags_of(option)) {
        if (flag.starts_with("--")) words.push_back(flag + (option.value.empty() ? "" : "="));
        if (!option.value.empty())
          values += fmt::format("    {}:{}) words='{}' ;;\n", command.name, flag, join(option.choices, " "));
      }
    }
    flags += fmt::format("    '{}') words='{}' ;;\n", command.name, join(words, " "));
  }
  // Bash splits --name=value into three words. With no match it falls back to file names.
  return fmt::format(R"sh(_rabbitmq_graph() {{
  local word command='' words current=${{COMP_WORDS[COMP_CWORD]}} flag=${{COMP_WORDS[COMP_CWORD - 1]}}
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do
    case $word in {}) command=${{command:-$word}} ;; esac
  done
  [[ $flag == = ]] && flag=${{COMP_WORDS[COMP_CWORD - 2]}}
  [[ $current == = ]] && current=''
  case $command in
{}  esac
  [[ -z $command ]] && words+=' {}'
  [[ -n $command && $current != -* ]] && words=''
  case $command:$flag in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
  [[ ${{COMPREPLY[0]-}} == *= ]] && compopt -o nospace 2>/dev/null
  return 0
}}
complete -o default -F _rabbitmq_graph rabbitmq-graph
)sh",
                     command_words(commands, "|"), flags, command_words(commands, " "), values);
}

std::string zsh_completion(const std::vector<Command>& commands) {
  std::string text =
      fmt::format("#compdef rabbitmq-graph\n\ncase ${{words[(r)({})]}} in\n", command_words(commands, "|"));
  for (const auto& command : commands) {
    text += fmt::format("  '{}')\n    _arguments -s", command.name);
    for (const auto& option : all_options(command)) {
      const std::string help = replace_all(replace_all(option.help, "[", "\\["), "]", "\\]");
      const std::string action = takes_file(option)       ? "_files"
                                 : option.choices.empty() ? " "
                                                          : "(" + join(option.choices, " ") + ")";
      for (const auto& flag : flags_of(option)) {
        const std::string value = option.value.empty() ? "" : ":" + lower_case(option.value) + ":" + action;
        const char* glue = option.value.empty() ? "" : flag.starts_with("--") ? "=" : "+";
        text += " \\\n      " + shell_word(fmt::format("{}{}{}[{}]{}", option.repeatable ? "*" : "", flag,
                                                       glue, help, value));
      }
    }
    text += command.name.empty() ? " \\\n      '1:command:(" + command_words(commands, " ") + ")' ;;\n"
                                 : " \\\n      '*:argument:_files' ;;\n";
  }
  return text + "esac\n";
}

std::string fish_completion(const std::vector<Command>& commands) {
  const std::string drawing = "not __fish_seen_subcommand_from " + command_words(commands, " ");
  std::string text;
  const auto add = [&](const std::string& condition, const std::string& what, const std::string& help) {
    text += fmt::format("complete -c rabbitmq-graph -n '{}'{} -d {}\n", condition, what, shell_word(help));
  };
  for (const auto& command : commands) {
    if (!command.name.empty()) add(drawing, " -f -a " + command.name, command.summary);
    for (const auto& option : all_options(command)) {
      std::string what;
      for (const auto& flag : flags_of(option))
        what += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
      if (what.empty()) continue;
      if (!option.value.empty())
        what += takes_file(option) ? " -r -F" : " -x -a '" + join(option.choices, " ") + "'";
      add(command.name.empty() ? drawing : "__fish_seen_subcommand_from " + command.name, what, option.help);
    }
  }
  return text;
}

}  // namespace rabbitmq_graph
