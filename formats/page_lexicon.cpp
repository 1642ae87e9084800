#include "page_lexicon.hpp"

#include <fmt/format.h>

#include "rabbitmq_graph/layout/svg_writer.hpp"
#include "rabbitmq_graph/support/json_lines.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

/// The page stretches the outline of a box of this size: `SAMPLE` in drawing.js.
constexpr Rect sample_rect{{}, 100, 34};

template <typename Style>
std::string pen_members(const Colour& colour, const Style& style) {
  return fmt::format(R"("colour":"{}","dash":"{}","width":{})", colour.rgb, name_of(style.line),
                     style.pen_width);
}

}  // namespace

std::size_t PageLexicon::text(const std::string& value) {
  return texts_.number_of(value, [&] { return json_string(value); });
}

std::size_t PageLexicon::look(const Node& node, View view) {
  const NodeStyle style = style_of(node, view);
  const std::string members =
      fmt::format(R"("fill":"{}",{})", style.fill->rgb, pen_members(*style.border, style));
  return box_looks_.number_of(members + std::string(name_of(style.shape)), [&] {
    return fmt::format(R"({{{},"outline":"{}"}})", members, svg_outline({sample_rect, style}));
  });
}

std::size_t PageLexicon::look(const Edge& edge) {
  const EdgeStyle style = style_of(edge);
  std::string json = fmt::format(R"({{"kind":"{}","meaning":"{}","ink":"{}","hollow":{},{}}})",
                                 name_of(edge.kind), meaning_of(edge), text_colour(style),
                                 style.arrow == Arrow::empty, pen_members(*style.colour, style));
  return line_looks_.number_of(json, [&] { return json; });
}

std::string PageLexicon::json() const {
  return fmt::format("\"texts\":[{}],\n\"box_looks\":[{}],\n\"line_looks\":[{}]", join(texts_.json, ","),
                     join(box_looks_.json, ","), join(line_looks_.json, ","));
}

}  // namespace rabbitmq_graph
