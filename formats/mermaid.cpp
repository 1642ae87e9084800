#include <fmt/format.h>

#include <cctype>
#include <map>

#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/views/style.hpp"

namespace rabbitmq_graph {
namespace {

// Mermaid's defaults, which a site can raise and a diagram cannot. Past them a page shows an error in place
// of the picture.
constexpr std::size_t most_edges = 500;
constexpr std::size_t most_characters = 50'000;

/// Labels are read as Markdown, HTML, icons and mathematics in turn, so all but the plainest characters
/// become Mermaid's own character codes.
std::string mermaid_text(std::string_view line) {
  const auto is_word = [&](std::size_t at) {
    return at < line.size() &&
           (std::isalnum(static_cast<unsigned char>(line[at])) != 0 || (line[at] & 0x80) != 0);
  };
  std::string escaped;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    const bool inside = i > 0 && is_word(i - 1) && is_word(i + 1);
    const bool plain = is_word(i) || (inside && std::string_view("._-/").find(c) != std::string_view::npos) ||
                       (c == ' ' && i > 0 && i + 1 < line.size() && !escaped.ends_with("direction")) ||
                       c == ',' || c == '=';
    // A label with a tag in it is decoded early, and then searched for `\n`, `$$` and `fa:` icons.
    const char before = i == 0 ? ' ' : line[i - 1];
    if ((before == '\\' && c == 'n') || (before == '$' && c == '$') || line.substr(i).starts_with(":fa-"))
      escaped += "<wbr>";
    escaped += plain ? std::string(1, c) : fmt::format("#{};", static_cast<int>(c));
  }
  return escaped.empty() ? "#32;" : escaped;
}

std::pair<std::string_view, std::string_view> brackets_of(Kind kind) {
  switch (kind) {
    case Kind::exchange: return {"[/", "\\]"};
    case Kind::topic: return {"[/", "/]"};
    case Kind::application: return {"([", "])"};
    case Kind::system: return {">", "]"};
    case Kind::api: return {"{{", "}}"};
    case Kind::module: return {"[[", "]]"};
    case Kind::broker: return {"[(", ")]"};
    default: return {"[", "]"};
  }
}

std::string dashes(Dash line) { return line == Dash::solid ? "" : ",stroke-dasharray:5 3"; }

class MermaidWriter {
 public:
  explicit MermaidWriter(const Diagram& diagram) : diagram_(diagram) {}

  std::string write() && {
    out_ = "flowchart LR\n";
    write_nodes();
    write_edges();
    if (const auto legend = legend_of(diagram_); !legend.empty()) {
      out_ += "  subgraph legend [Legend]\n";
      for (const auto& node : legend) write_node("key_" + node.ref.name, node);
      out_ += "  end\n";
    }
    for (std::size_t i = 0; i < diagram_.notes.size(); ++i) {
      out_ += fmt::format("  note{0}[\"Note#58; {1}\"]\n  style note{0} fill:none,stroke:none\n", i,
                          mermaid_text(visible(diagram_.notes[i])));
    }
    for (const auto& [style, number] : classes_) out_ += fmt::format("  classDef c{} {}\n", number, style);
    return std::move(out_);
  }

 private:
  void write_node(const std::string& id, const Node& node) {
    std::vector<std::string> lines;
    for (const auto& line : title_lines(node)) lines.push_back(mermaid_text(line));
    for (const auto& line : caption_lines(node)) lines.push_back("<small>" + mermaid_text(line) + "</small>");
    const NodeStyle style = style_of(node, diagram_.view);
    const std::string look = fmt::format("fill:{},stroke:{},color:#000,stroke-width:{}px{}", style.fill->rgb,
                                         style.border->rgb, style.pen_width, dashes(style.line));
    const auto [open, close] = brackets_of(node.ref.kind);
    out_ += fmt::format("  {}{}\"{}\"{}:::c{}\n", id, open, join(lines, "<br>"), close,
                        classes_.try_emplace(look, classes_.size()).first->second);
  }

  void write_nodes() {
    for (const auto& [vhost, nodes] : nodes_by_frame(diagram_)) {
      if (!vhost.empty())
        out_ += fmt::format("  subgraph v{} [\"vhost {}\"]\n  direction LR\n", nodes.front(),
                            mermaid_text(visible(vhost)));
      for (const std::size_t i : nodes) write_node(fmt::format("n{}", i), diagram_.nodes[i]);
      if (!vhost.empty()) out_ += "  end\n";
    }
  }

  void write_edges() {
    std::map<std::string, std::vector<std::string>> numbers_by_look;
    for (std::size_t i = 0; i < diagram_.edges.size(); ++i) {
      const Edge& edge = diagram_.edges[i];
      const EdgeStyle style = style_of(edge);
      const std::string caption = edge_caption(edge);
      out_ += fmt::format("  n{} {}{} n{}\n", edge.from, style.line == Dash::solid ? "-->" : "-.->",
                          caption.empty() ? "" : "|\"" + mermaid_text(caption) + "\"|", edge.to);
      // Plain edges keep the page's own colour, which suits a dark theme too.
      if (style.colour == &black) continue;
      numbers_by_look[fmt::format("stroke:{},stroke-width:{}px", style.colour->rgb, style.pen_width)]
          .push_back(std::to_string(i));
    }
    for (const auto& [look, numbers] : numbers_by_look)
      out_ += fmt::format("  linkStyle {} {}\n", join(numbers, ","), look);
  }

  const Diagram& diagram_;
  std::map<std::string, std::size_t> classes_;
  std::string out_;
};

}  // namespace

std::string render_mermaid(const FormatInput& input) {
  std::string text = MermaidWriter(input.diagram).write();
  const bool too_large = input.diagram.edges.size() > most_edges || text.size() > most_characters;
  if (too_large && input.notice) {
    input.notice(
        fmt::format("GitHub and GitLab will not draw this diagram: it has {} edges and {} characters, and "
                    "Mermaid's limits are {} and {}; "
                    "get an overview with --group-by, narrow it with --focus, --vhost or --include, or use "
                    "--format=svg or html",
                    input.diagram.edges.size(), text.size(), most_edges, most_characters));
  }
  return text;
}

}  // namespace rabbitmq_graph
