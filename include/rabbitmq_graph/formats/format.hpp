#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/views/diagram.hpp"

namespace rabbitmq_graph {

struct FormatInput {
  const Diagram& diagram;
  std::string layout = "auto";
  /// Draws the same source in the other view. Empty where there is none, as for a route or a diff.
  std::function<Diagram()> other_view;
  /// Tells the user something on stderr. May be empty.
  std::function<void(const std::string&)> notice;
};

struct Format {
  std::string_view name;
  std::vector<std::string_view> extensions;
  std::string_view summary;
  bool binary;
  std::string (*render)(const FormatInput&);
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
std::string render_html(const FormatInput& input);

}  // namespace rabbitmq_graph
