#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/cli/command.hpp"
#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/views/view.hpp"

namespace rabbitmq_graph {

/// `--include`, `--exclude`, `--focus` and `--depth`. `--vhost` is among the source options.
std::vector<Option> filter_options(Filter& filter);

struct OutputArguments {
  std::string format;  ///< Empty unless `--format` was given. The gem's names are already translated.
  std::string path;    ///< Empty for stdout.
  std::string layout = "auto";
  std::optional<View> view;  ///< Empty for auto.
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

/// `--view` and the gem's two options.
std::vector<Option> view_options(OutputArguments& output);

/// Renders a finished diagram, such as a route or a diff, in a format of the registry.
std::string render_diagram(const Diagram& diagram, const std::string& format, const OutputArguments& output);

/// The view that the arguments ask for, else the one that suits the topology.
View view_for(const Topology& topology, const OutputArguments& output);

/// Draws a topology in that view.
std::string render_topology(const Topology& topology, const std::vector<Filter>& filters,
                            const std::string& format, const OutputArguments& output);

}  // namespace rabbitmq_graph
