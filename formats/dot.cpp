#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <unordered_set>

#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/views/style.hpp"

namespace rabbitmq_graph {
namespace {

/// Graphviz refuses a string of over 16 KB, but joins several with `+`.
constexpr std::size_t longest_piece = 4000;

/// `text` has its backslashes doubled already.
void append_quoted(std::string& out, std::string_view text) {
  out += '"';
  if (text.size() < longest_piece && text.find('"') == std::string_view::npos) {
    out.append(text) += '"';
    return;
  }
  std::size_t length = 0;
  bool in_escape = false;
  for (const char c : text) {
    if (++length > longest_piece && !in_escape && (static_cast<unsigned char>(c) & 0xC0U) != 0x80) {
      out += "\"+\"";
      length = 0;
    }
    if (c == '"') out += '\\';
    in_escape = c == '\\' && !in_escape;
    out += c;
  }
  out += '"';
}

std::string quoted(std::string_view text) {
  std::string out;
  append_quoted(out, text);
  return out;
}

/// Angle brackets become entities, so that no name can close a wiki's `<graphviz>` tag or open a comment.
std::string label_text(std::string_view line) {
  std::string text = graphviz_text(line);
  return text.find('<') == std::string::npos ? text : replace_all(text, "<", "&lt;");
}

std::string label_of(const std::vector<std::string>& lines) {
  std::string label;
  for (const auto& line : lines) label.append(&line == lines.data() ? "" : "\\n").append(label_text(line));
  return label;
}

std::string label_of(const Node& node) {
  auto lines = title_lines(node);
  for (auto& caption : caption_lines(node)) lines.push_back(std::move(caption));
  return label_of(lines);
}

class DotWriter {
 public:
  explicit DotWriter(const Diagram& diagram) : diagram_(diagram) { name_nodes(); }

  std::string write() && {
    out_ = "digraph G {\n";
    diagram_.view == View::apps && !is_grouped(diagram_) ? write_apps() : write_flow();
    return std::move(out_ += "}\n");
  }

 private:
  /// The apps view goes by plain names, as the gem does; applications have the first claim on them.
  void name_nodes() {
    names_.resize(diagram_.nodes.size());
    std::unordered_set<std::string_view> taken(names_.size());
    for (const bool applications : {true, false}) {
      for (std::size_t i = 0; i < names_.size(); ++i) {
        const Node& node = diagram_.nodes[i];
        if ((node.ref.kind == Kind::application) != applications) continue;
        const bool plain =
            diagram_.view == View::apps && !node.ref.name.empty() && !node.ref.name.starts_with('%');
        std::string name = label_text(visible(plain ? node.ref.name : node.id));
        if (plain && taken.contains(quoted(name))) name = label_text(visible(node.id));
        while (!taken.insert(names_[i] = quoted(name)).second) name += '\'';
      }
    }
  }

  /// Writes only what differs from the enclosing `node [...]` statement, whose style is `base`.
  std::string attributes_of(const Node& node, const std::string& name,
                            const std::optional<NodeStyle>& base) const {
    const NodeStyle style = style_of(node, diagram_.view);
    std::vector<std::string> attributes;
    const std::string label = quoted(label_of(node));
    if (label != name || label.find_first_of("\\&") != std::string::npos)
      attributes.push_back("label=" + label);
    if (!base || style.shape != base->shape)
      attributes.push_back(fmt::format("shape={}", name_of(style.shape)));
    if (!base || style.fill != base->fill)
      attributes.push_back(fmt::format("fillcolor=\"{}\"", style.fill->name));
    if (style.border != &black) attributes.push_back(fmt::format("color=\"{}\"", style.border->name));
    if (style.line != Dash::solid)
      attributes.push_back(fmt::format("style=\"filled,{}\"", name_of(style.line)));
    if (style.pen_width != 1) attributes.push_back(fmt::format("penwidth={}", style.pen_width));
    return join(attributes, " ");
  }

  void write_node(const Node& node, const std::string& name, std::string_view indent,
                  const std::optional<NodeStyle>& base = {}) {
    const std::string attributes = attributes_of(node, name, base);
    out_.append(indent).append(name);
    if (!attributes.empty() || node.ref.kind != Kind::entity) out_.append(" [").append(attributes) += ']';
    out_ += '\n';
  }

  void write_attributes(const Edge& edge) {
    const EdgeStyle style = style_of(edge);
    const std::string label = edge_caption(edge);
    const std::size_t start = out_.size();
    const auto next = [&]() -> std::string& { return out_.append(out_.size() == start ? " [" : " "); };
    if (!label.empty() || edge.kind == ConnectionKind::route)
      append_quoted(next().append("label="), label_text(label));
    if (style.colour != &black) next() += fmt::format("color=\"{}\"", style.colour->name);
    if (style.line != Dash::solid) next() += fmt::format("style={}", name_of(style.line));
    if (style.arrow != Arrow::normal) next() += fmt::format("arrowhead={}", name_of(style.arrow));
    if (style.pen_width != 1) next() += fmt::format("penwidth={}", style.pen_width);
    out_ += out_.size() == start ? "\n" : "]\n";
  }

  void write_plain_edges() {
    for (const auto& edge : diagram_.edges) {
      if (edge.kind == ConnectionKind::route && !diagram_.routes.empty()) continue;
      out_.append("  ").append(names_[edge.from]).append("->").append(names_[edge.to]);
      write_attributes(edge);
    }
  }

  void write_notes() {
    if (diagram_.notes.empty()) return;
    std::vector<std::string> lines;
    for (const auto& note : diagram_.notes) lines.push_back("Note: " + visible(note));
    out_ += fmt::format("  label={}\n", quoted(label_of(lines)));
  }

  void write_subgraph(const char* name, Kind kind) {
    std::vector<std::size_t> members;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      if (diagram_.nodes[i].ref.kind != kind) continue;
      members.push_back(i);
    }
    if (members.empty() && kind == Kind::entity) return;

    const NodeStyle base = style_of(Node{.ref = {kind}}, View::apps);
    out_ += fmt::format("  subgraph {} {{\n    node [shape={} fillcolor={} style=filled]\n", name,
                        name_of(base.shape), base.fill->name);
    std::ranges::sort(members, {}, [&](std::size_t i) -> const std::string& { return names_[i]; });
    for (const std::size_t i : members) write_node(diagram_.nodes[i], names_[i], "    ", base);
    out_ += "  }\n";
  }

  void write_apps() {
    write_subgraph("Apps", Kind::application);
    write_subgraph("Entities", Kind::entity);
    bool styled = false;
    for (std::size_t i = 0; i < names_.size(); ++i) {
      const Node& node = diagram_.nodes[i];
      if (node.ref.kind == Kind::application || node.ref.kind == Kind::entity) continue;
      if (!std::exchange(styled, true)) out_ += "  node [style=filled]\n";
      write_node(node, names_[i], "  ");
    }
    // Routes that differ only in their queues are one line.
    std::vector<std::set<std::size_t>> written(diagram_.edges.size());
    for (const auto& route : diagram_.routes) {
      if (!written[route.last_edge].insert(route.first_edge).second) continue;
      out_.append("  ").append(names_[route.from]).append("->");
      if (route.via) out_.append(names_[*route.via]).append("->");
      out_.append(names_[route.to]);
      write_attributes({route.from, route.to, ConnectionKind::route, route.label, route.dangling});
    }
    write_plain_edges();
    write_notes();
  }

  void write_flow() {
    out_ +=
        "  rankdir=LR\n  fontname=Helvetica\n  node [style=filled fontname=Helvetica]\n"
        "  edge [fontname=Helvetica fontsize=11]\n";
    std::size_t clusters = 0;
    for (const auto& [vhost, nodes] : nodes_by_frame(diagram_)) {
      if (!vhost.empty()) {
        out_ += fmt::format("  subgraph cluster_vhost_{} {{\n    label={}\n", ++clusters,
                            quoted("vhost " + label_text(visible(vhost))));
      }
      for (const std::size_t i : nodes)
        write_node(diagram_.nodes[i], names_[i], vhost.empty() ? "  " : "    ");
      if (!vhost.empty()) out_ += "  }\n";
    }
    write_plain_edges();
    if (const auto legend = legend_of(diagram_); !legend.empty()) {
      out_ += "  subgraph cluster_legend {\n    label=\"Legend\"\n    color=gray\n";
      for (const auto& node : legend) write_node(node, quoted(node.id), "    ");
      out_ += "  }\n";
    }
    write_notes();
  }

  const Diagram& diagram_;
  std::vector<std::string> names_;  ///< Quoted, and each its own.
  std::string out_;
};

}  // namespace

std::string render_dot(const FormatInput& input) { return DotWriter(input.diagram).write(); }

}  // namespace rabbitmq_graph
