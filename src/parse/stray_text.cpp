#include "parse/stray_text.hpp"

#include <algorithm>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

std::size_t line_at(std::string_view text, std::size_t offset) {
  return static_cast<std::size_t>(std::ranges::count(text.substr(0, offset), '\n')) + 1;
}

void refuse_conflict_markers(const Document& document) {
  const std::string_view text = document.text;
  const std::size_t at = text.starts_with("<<<<<<< ") ? 0 : text.find("\n<<<<<<< ");
  if (at == std::string_view::npos) return;
  throw Error("{}:{}: a git conflict marker; resolve the conflict, or save the file anew", document.name,
              line_at(text, at + 1));
}

/// `rabbitmqctl`, `kubectl exec` and `ssh` all print a line or two before the output that was asked for.
void refuse_banner(const Document& document) {
  constexpr std::size_t longest_banner = 4096;
  // No YAML file has a line of its own and then JSON at the left margin, unless that line is a comment, a
  // directive, a document's start or a key that awaits its value.
  static const Pattern banner(
      R"(\A(?:\s*+(?![{\[<#%]|/[/*]|---|- )(?![^\n]*[:,{\[]\s*\n)[^\n]++\n){1,20}?\s*?(?<=\n)(?=\{\s*"|\[\s*\{))");
  const auto found = banner.groups(std::string_view(document.text).substr(0, longest_banner));
  if (!found) return;
  throw Error(
      "{}:1: a program's message was saved along with the JSON, which starts at line {}; remove what is "
      "above "
      "it (rabbitmqctl leaves it out with --quiet)",
      document.name, line_at(document.text, found->front().size()));
}

}  // namespace

void refuse_stray_text(const Document& document) {
  if (trim(document.text).starts_with("```"))
    throw Error("{}:1: a Markdown fence was copied along; remove it", document.name);
  refuse_conflict_markers(document);
  refuse_banner(document);
}

}  // namespace rabbitmq_graph
