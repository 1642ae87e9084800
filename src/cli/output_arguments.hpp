#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.hpp"
#include "rabbitmq_graph/views/grouping.hpp"
#include "rabbitmq_graph/views/view.hpp"

namespace rabbitmq_graph {

struct OutputArguments {
  std::string format;  ///< Empty unless `--format` was given. The gem's names are already translated.
  std::string path;    ///< Empty for stdout.
  std::string layout = "auto";
  std::optional<View> view;  ///< Empty for auto.
  std::optional<GroupBy> group_by;
  AppsOptions apps;
  bool gem_option = false;  ///< One of the gem's options or format names was given.

  /// `--format`, else the one that the path's extension stands for (`.txt` is text, `.xml` junit), else
  /// `formats.front()`. Throws Error for one that is not in `formats`, and for binary bound for a terminal,
  /// so call it before any slow work.
  std::string choose_format(const std::vector<std::string>& formats) const;

  /// Writes to the path, atomically, or to stdout.
  void write(std::string_view bytes) const;

  /// Whether text for this output may hold colour codes.
  bool takes_colour() const;
};

/// `first`, then the name of every format in the registry that is not among them.
std::vector<std::string> with_drawn_formats(std::vector<std::string> first = {});

Option format_option(OutputArguments& output, const std::vector<std::string>& formats);
Option output_option(OutputArguments& output);
Option layout_option(OutputArguments& output);

/// `--view`, `--group-by` and the gem's two options.
std::vector<Option> view_options(OutputArguments& output);

}  // namespace rabbitmq_graph
