#include "layout/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "layout/boxes.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr double margin = 20;
constexpr double min_text_width = 460;
constexpr double max_text_width = 900;
constexpr double legend_height = 30;
constexpr Colour rule_grey{"gray80", "#cccccc"};

struct Notation {
  std::string_view mark;
  std::string_view meaning;
};

constexpr std::array notations{Notation{label_mark, "key or label of the line at this box"},
                               Notation{outgoing_mark, "sends to the box named"},
                               Notation{incoming_mark, "receives from the box named"},
                               Notation{repeat_mark, "is drawn more than once"}};

/// The marks that the boxes use.
std::set<std::string_view> marks_in(const Scene& drawing) {
  std::set<std::string_view> marks;
  for (const Box& box : drawing.boxes) {
    for (const Text& text : box.texts) {
      for (const auto& [mark, meaning] : notations) {
        if (text.centred ? mark == repeat_mark && text.text.ends_with(mark) : text.text.starts_with(mark))
          marks.insert(mark);
      }
    }
  }
  return marks;
}

/// Other special lines carry their meaning as a label.
std::map<std::string, EdgeStyle> lines_to_explain(const Diagram& diagram) {
  std::map<std::string, EdgeStyle> lines;
  for (const Edge& edge : diagram.edges) {
    const bool is_doubtful = edge.evidence > Evidence::declared || !edge.certain;
    if (is_doubtful && edge.change == Change::none) lines.try_emplace(meaning_of(edge), style_of(edge));
  }
  return lines;
}

Scene legend_for(const Scene& drawing, const Diagram& diagram) {
  const double width = std::max(drawing.width, min_text_width);
  Scene legend;
  Point at;
  const auto add = [&](Scene entry, double gap) {
    if (at.x + entry.width > width) at = {0, at.y + legend_height + 4};
    const Point corner = at + Point{0, std::round((legend_height - entry.height) / 2)};
    at.x += std::ceil(entry.width) + gap;
    legend.place(std::move(entry), corner);
  };
  const auto add_text = [&](const std::string& text) {
    Scene entry;
    entry.write({text}, {.colour = muted_ink}, {4, 0});
    add(std::move(entry), 14);
  };
  for (const Node& sample : legend_of(diagram)) {
    if (legend.texts.empty()) add_text("Legend");
    Scene entry;
    entry.place(sample_box(sample, diagram.view), {});
    add(std::move(entry), 10);
  }
  for (const auto& [meaning, style] : lines_to_explain(diagram)) {
    Scene entry;
    entry.write({meaning}, {.colour = muted_ink}, {36, 0});
    entry.wires.push_back({{{{4, std::round(entry.height / 2)}, {32, std::round(entry.height / 2)}}}, style});
    add(std::move(entry), 14);
  }
  const std::set<std::string_view> marks = marks_in(drawing);
  for (const Notation& notation : notations) {
    if (marks.contains(notation.mark)) add_text(fmt::format("{} {}", notation.mark, notation.meaning));
  }
  return legend;
}

void add_rule(Scene& page, double y, double width) {
  page.wires.push_back({{{{0, y}, {width, y}}}, {&rule_grey, Dash::solid, Arrow::none}});
}

}  // namespace

Scene finish_page(Scene drawing, const Diagram& diagram) {
  if (diagram.nodes.empty()) drawing.write({"Nothing to draw"}, {.font = name_font}, {});
  Scene content = legend_for(drawing, diagram);
  const double width = std::max(content.width, drawing.width);
  double top = 0;
  if (content.height > 0) {
    add_rule(content, std::ceil(content.height) + margin / 2, width);
    top = std::ceil(content.height) + margin * 1.5;
  }
  content.width = width;
  content.height = top + drawing.height;

  if (!diagram.notes.empty()) content.height += margin;
  for (const std::string& note : diagram.notes) {
    content.write(
        wrap("Note: " + visible(note), detail_font, std::clamp(width, min_text_width, max_text_width)),
        {.colour = muted_ink}, {0, content.height + 3});
  }

  // Whole pixels at any PNG scale.
  const auto even = [](double length) { return 2 * std::ceil(length / 2); };
  Scene page = std::move(drawing);
  page.width = even(std::max(content.width + 2 * margin, (content.height + 2 * margin + 2) / max_aspect));
  page.height = even(std::max(content.height + 2 * margin, page.width / max_aspect));
  const Point corner{std::floor((page.width - content.width) / 2),
                     std::floor((page.height - content.height) / 2)};
  page.shift(corner + Point{0, top});
  page.place(std::move(content), corner);
  return page;
}

}  // namespace rabbitmq_graph
