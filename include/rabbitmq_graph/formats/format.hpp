#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/views/grouping.hpp"
#include "rabbitmq_graph/views/story.hpp"

namespace rabbitmq_graph {

struct FormatInput {
  const Diagram& diagram;
  std::string layout = "auto";
  /// Tells the user something on stderr. May be empty.
  std::function<void(const std::string&)> notice;
  /// What the diagram is a view of. Null for a route or a diff, which has no other views either.
  const Graph* graph = nullptr;
  /// Draws every view that can be drawn, without groups, and the diagram's own first.
  std::function<std::vector<Diagram>()> views;
  std::optional<GroupBy> group_by;  ///< How the diagram has been grouped.
  std::function<Story()> story;     ///< May be empty.
};

struct Format {
  std::string_view name;
  std::vector<std::string_view> extensions;
  std::string_view summary;
  bool binary;
  std::string (*render)(const FormatInput&);
  bool needs_graph =
      false;  ///< It shows more than the diagram has, so it is no format for a route or a diff.
};

std::span<const Format> all_formats();

/// Null if there is no such format.
const Format* find_format(std::string_view name);
const Format* format_of_path(std::string_view path);

std::string render_dot(const FormatInput& input);
std::string render_png(const FormatInput& input);
std::string render_svg(const FormatInput& input);
std::string render_pdf(const FormatInput& input);
std::string render_json(const FormatInput& input);
std::string render_markdown(const FormatInput& input);
std::string render_mermaid(const FormatInput& input);
std::string render_mediawiki(const FormatInput& input);
std::string render_csv(const FormatInput& input);
std::string render_asyncapi(const FormatInput& input);
std::string render_html(const FormatInput& input);

}  // namespace rabbitmq_graph
