#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/support/markdown_text.hpp"
#include "rabbitmq_graph/views/tables.hpp"

namespace rabbitmq_graph {

std::string render_markdown(const FormatInput& input) {
  std::string out;
  for (const auto& table : tables_of(input.diagram)) {
    out.append("\n# ").append(table.title).append("\n\n|");
    for (const auto& column : table.columns) out.append(" ").append(column).append(" |");
    out += "\n|";
    for (std::size_t i = 0; i < table.columns.size(); ++i) out += " --- |";
    for (const auto& row : table.rows) {
      out += "\n|";
      for (const auto& cell : row) {
        out += ' ';
        for (const auto& line : cell)
          out.append(&line == cell.data() ? "" : "<br>").append(markdown_text(line));
        out += " |";
      }
    }
    out += '\n';
  }
  for (const auto& note : input.diagram.notes)
    out.append("\nNote: ").append(markdown_text(note)).append(".\n");
  return out;
}

}  // namespace rabbitmq_graph
