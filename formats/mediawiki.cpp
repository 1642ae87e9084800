#include <fmt/format.h>

#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/views/tables.hpp"

namespace rabbitmq_graph {
namespace {

/// Character references defuse all wiki markup, even inside a template, where `<nowiki>` does not guard a
/// bar.
std::string wikitext(std::string_view text) {
  const std::string shown = visible(text);
  std::string escaped;
  for (std::size_t i = 0; i < shown.size(); ++i) {
    const char c = shown[i];
    const char before = i == 0 ? '\n' : shown[i - 1];
    const bool always = std::string_view("<>&[]{}|'~").find(c) != std::string_view::npos;
    const bool doubled = (c == '_' || c == '!') && before == c;  // __NOTOC__, and a heading row's separator
    const bool link =
        (c == ':' && i + 1 < shown.size() && shown[i + 1] != ' ') ||
        (c == ' ' && (escaped.ends_with("RFC") || escaped.ends_with("ISBN") || escaped.ends_with("PMID")));
    const bool at_edge = c == ' ' && (i == 0 || i + 1 == shown.size());
    escaped +=
        always || doubled || link || at_edge ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

}  // namespace

std::string render_mediawiki(const FormatInput& input) {
  std::string out;
  for (const auto& table : tables_of(input.diagram)) {
    out += fmt::format("{{| class=\"wikitable sortable\"\n|+ {}\n! {}\n", table.title,
                       join(table.columns, " !! "));
    for (const auto& row : table.rows) {
      out += "|-\n";
      for (const auto& cell : row) {
        out += '|';
        for (const auto& line : cell)
          out.append(&line == cell.data() ? " " : "<br />").append(wikitext(line));
        out += '\n';
      }
    }
    out += "|}\n";
  }
  for (const auto& note : input.diagram.notes) out.append("\nNote: ").append(wikitext(note)).append(".\n");
  return out;
}

}  // namespace rabbitmq_graph
