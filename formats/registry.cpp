#include <algorithm>

#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {

std::span<const Format> all_formats() {
  static const Format formats[] = {
      {"dot", {".dot", ".gv"}, "Graphviz source", false, render_dot},
      {"png", {".png"}, "a picture", true, render_png},
      {"svg", {".svg"}, "a picture that scales and can be searched", false, render_svg},
      {"pdf", {".pdf"}, "a picture for print", true, render_pdf},
      {"json", {".json"}, "every node and edge, for programs", false, render_json},
      {"markdown", {".md", ".markdown"}, "tables", false, render_markdown},
      {"mermaid", {".mmd", ".mermaid"}, "a flowchart that GitHub and GitLab draw", false, render_mermaid},
      {"mediawiki", {".wiki", ".mediawiki"}, "tables as wikitext", false, render_mediawiki},
      {"html", {".html", ".htm"}, "one page to pan, search and trace in", false, render_html},
      {"csv", {".csv"}, "a row for each edge, for spreadsheets", false, render_csv},
      {"asyncapi",
       {".yaml", ".yml"},
       "what the application in --focus sends and reads",
       false,
       render_asyncapi,
       true},
  };
  return formats;
}

const Format* find_format(std::string_view name) {
  for (const auto& format : all_formats()) {
    if (format.name == name) return &format;
  }
  return nullptr;
}

const Format* format_of_path(std::string_view path) {
  const std::string lower = lower_case(path);
  for (const auto& format : all_formats()) {
    if (std::ranges::any_of(format.extensions,
                            [&](std::string_view ending) { return lower.ends_with(ending); }))
      return &format;
  }
  return nullptr;
}

}  // namespace rabbitmq_graph
