#pragma once

#include <functional>
#include <string>
#include <vector>

namespace rabbitmq_graph {

inline constexpr int exit_fine = 0;
inline constexpr int exit_finding = 1;
inline constexpr int exit_failure = 2;

/// One option or positional argument. The parser, `--help`, the man page and the completions all read these.
struct Option {
  std::string names;  ///< `-o,--output`, or `PAGE` for a positional argument.
  std::string value;  ///< `FILE`; empty for a flag. FILE and PAGE complete as paths.
  std::string help;
  /// Called for each value in turn, and once for a flag. Throws Error for a bad one.
  std::function<void(const std::string&)> take;
  std::vector<std::string> choices;  ///< For completion only; `take` does the checking.
  bool repeatable = false;           ///< Otherwise the last value counts.
  bool required = false;
  std::string group = "Options";
};

/// `take` for the plain cases. The variable must live as long as the option.
std::function<void(const std::string&)> into(std::string& variable);
std::function<void(const std::string&)> into(std::vector<std::string>& variable);
std::function<void(const std::string&)> into(bool& variable);

std::vector<Option> in_group(const std::string& group, std::vector<Option> options);

struct Command {
  std::string name;  ///< Empty for drawing, which needs no command word.
  std::string summary;
  std::vector<std::string> examples;  ///< Whole command lines.
  std::vector<Option> options;
  /// Returns the exit status. It owns the variables that the options fill.
  std::function<int()> run;

  void add(const std::vector<Option>& more) { options.insert(options.end(), more.begin(), more.end()); }
};

Command draw_command();
Command diff_command();
Command check_command();
Command route_command();
Command impact_command();
Command wiki_command();
Command tap_command();

}  // namespace rabbitmq_graph
