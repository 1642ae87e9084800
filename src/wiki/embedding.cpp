#include "wiki/embedding.hpp"

#include <fmt/format.h>

#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/support/url.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::string_view picture_text = "Message flow diagram";

/// MediaWiki would expand these on saving. Only a name can put them in our DOT, and Graphviz reads the
/// entities back.
std::string inert_dot(std::string_view dot) {
  const std::string text = replace_all(dot, "~~", "&#126;&#126;");
  return replace_all(replace_all(text, "{{", "&#123;&#123;"), "[[", "&#91;&#91;");
}

std::string fenced(std::string_view code, std::string_view language) {
  std::string fence = "```";
  while (code.find(fence) != std::string_view::npos) fence += '`';
  return fmt::format("{0}{1}\n{2}\n{0}", fence, language, code);
}

std::string wrapped(std::string_view rendered, std::string_view format, Markup markup) {
  if (markup == Markup::wikitext) {
    if (is_picture(format)) return fmt::format("[[File:{}|alt={}]]", rendered, picture_text);
    if (format == "dot") return "<graphviz>\n" + inert_dot(trim(rendered)) + "\n</graphviz>";
    return std::string(trim(rendered));
  }
  if (is_picture(format)) return fmt::format("![{}]({})", picture_text, percent_encode(rendered));
  if (format == "dot" || format == "mermaid") return fenced(trim(rendered), format);
  // Some Markdown dialects see a table only between blank lines.
  return fmt::format("\n{}\n", trim(rendered));
}

}  // namespace

std::vector<std::string> formats_for(Markup markup) {
  if (markup == Markup::wikitext) return {"dot", "mediawiki", "png", "svg"};
  return {"dot", "mermaid", "markdown", "png", "svg"};
}

bool is_picture(std::string_view format) { return format == "png" || format == "svg"; }

std::string embed(std::string_view rendered, std::string_view format, Markup markup, const Block& block) {
  const std::string text = wrapped(rendered, format, markup);
  const std::string empty_line = block.margin.substr(0, block.margin.rfind('>') + 1);
  std::string content;
  for (const std::string_view line : split(text, '\n')) {
    content.append(line.empty() ? empty_line : block.margin).append(line).append(block.newline);
  }
  return content;
}

}  // namespace rabbitmq_graph
