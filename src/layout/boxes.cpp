#include "layout/boxes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "layout/shapes.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr double max_line_ems = 30;
constexpr double min_box_width = 54;
constexpr double continuation_indent = 12;
constexpr double list_column_gap = 14;
constexpr std::size_t min_list_rows = 16;
constexpr double badge_room = 13;
constexpr double max_reference_width = 170;
constexpr std::string_view reference_label_mark = "\u2003▹";  // Indented, under its reference.
constexpr std::size_t max_listed_family = 4;

/// The names of folded queues, with a large numbered family as its first and last.
std::vector<std::string> folded_titles(const Diagram& diagram, Indexes nodes) {
  std::map<std::string, std::vector<std::string>> families;
  for (const std::size_t node : nodes) {
    std::string name = visible(diagram.nodes[node].ref.name);
    families[name_stem(name)].push_back(std::move(name));
  }
  std::vector<std::string> lines;
  std::size_t left = nodes.size();
  for (auto& family : families) {
    if (lines.size() >= 2 * max_stack_lines) {
      lines.push_back(fmt::format("and {} more", left));
      break;
    }
    std::vector<std::string>& names = family.second;
    std::sort(names.begin(), names.end(), [](const std::string& a, const std::string& b) {
      return a.size() != b.size() ? a.size() < b.size() : a < b;
    });
    left -= names.size();
    if (names.size() > max_listed_family) names = {names.front(), "… " + names.back()};
    lines.insert(lines.end(), names.begin(), names.end());
  }
  return lines;
}

/// Sets a box's text from the top down, and then draws the box around it.
class Typesetter {
 public:
  explicit Typesetter(Box& box) : box_(box), padding_(padding_of(box.style.shape)), y_(padding_.top) {}

  void add_centred(const std::string& text, const Font& font, std::string_view colour) {
    for (std::string& line : lines_of(text, font)) {
      width_ = std::max(width_, text_width(line, font));
      box_.texts.push_back({std::move(line), {0, y_ + baseline(font)}, font, true, colour});
      y_ += font.line_height;
    }
  }

  /// At the left of the first line, with as much room at its right so that the name stays in the middle.
  void add_badge(Text badge) {
    width_ = std::max(width_, text_width(box_.texts.front().text, box_.texts.front().font) + 2 * badge_room);
    badge.at = {padding_.side - 4, box_.texts.front().at.y};
    box_.texts.push_back(std::move(badge));
  }

  void add_list(std::vector<Text> entries) {
    if (entries.empty()) return;
    const auto count = static_cast<double>(entries.size());
    const double even_rows = std::max<double>(min_list_rows, std::sqrt(count * 8));
    const auto rows = static_cast<std::size_t>(std::ceil(count / std::ceil(count / even_rows)));
    box_.list_top = y_ + 3;
    const double top = y_ + 5;
    Point at{0, top};
    double right = 0;
    std::size_t row = 0;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      // A reference with many keys starts a column, where it cannot be missed.
      const std::size_t next = std::min(i + min_list_rows, entries.size());
      const bool leads_many = entries[i].refers_to && next == i + min_list_rows && entries.size() > rows &&
                              std::none_of(&entries[i] + 1, entries.data() + next,
                                           [](const Text& text) { return text.refers_to.has_value(); });
      if (row == rows || (row > 0 && leads_many)) {
        at = {right + list_column_gap, top};
        row = 0;
      }
      ++row;
      const Text& entry = entries[i];
      double x = at.x;
      for (std::string& line : lines_of(entry.text, entry.font)) {
        right = std::max(right, x + text_width(line, entry.font));
        const Point start{std::round(padding_.side + x), at.y + baseline(entry.font)};
        box_.texts.push_back({std::move(line), start, entry.font, false, entry.colour, entry.refers_to,
                              std::move(entries[i].edges)});
        at.y += entry.font.line_height;
        x = at.x + continuation_indent;
      }
      y_ = std::max(y_, at.y);
    }
    width_ = std::max(width_, right);
  }

  void finish() {
    // Even, so that the middle of a side is a whole point and a wire from it is sharp.
    box_.rect.height = 2 * std::ceil((std::max(y_, name_font.line_height) + padding_.bottom) / 2);
    widen(box_, std::max(min_box_width, width_ + 2 * padding_.side));
  }

 private:
  std::vector<std::string> lines_of(const std::string& text, const Font& font) {
    std::vector<std::string> lines = wrap(text, font, max_line_ems * font.size);
    if (lines.size() > 1) box_.searchable.push_back(text);
    return lines;
  }

  Box& box_;
  Padding padding_;
  double y_;
  double width_ = 0;
};

void fill_box(Box& box, std::vector<std::string> titles, const std::vector<std::string>& captions,
              BoxContent content) {
  if (content.is_repeated && !titles.empty()) titles.back() += fmt::format(" {}", repeat_mark);
  Typesetter typesetter(box);
  for (const auto& title : titles)
    typesetter.add_centred(title, content.is_hub ? heading_font : name_font, ink);
  for (const auto& caption : captions) typesetter.add_centred(caption, detail_font, muted_ink);
  if (content.badge && !box.texts.empty()) typesetter.add_badge(std::move(*content.badge));
  typesetter.add_list(std::move(content.details));
  typesetter.finish();
}

}  // namespace

void add_labels(const Bundle& bundle, std::vector<Text>& details) {
  for (const Label& label : bundle.labels)
    details.push_back({.text = fmt::format("{} {}", label_mark, label.text), .colour = label.colour});
}

Text reference_to(const Sketch& sketch, const Bundle& bundle, bool outgoing, const std::string& name) {
  return {.text = fmt::format("{} {}", outgoing ? outgoing_mark : incoming_mark, name),
          .colour = text_colour(bundle.style),
          .refers_to = sketch.items[outgoing ? bundle.to : bundle.from].nodes.front(),
          .edges = bundle.edges};
}

void add_reference(Text reference, const Bundle& bundle, std::vector<Text>& details) {
  const std::vector<Label>& labels = bundle.labels;
  const bool fits_one_line = labels.size() == 1 && text_width(reference.text + labels.front().text,
                                                              detail_font) <= max_reference_width;
  if (fits_one_line) reference.text += fmt::format(" ({})", labels.front().text);
  details.push_back(std::move(reference));
  if (fits_one_line) return;
  for (const Label& label : labels)
    details.push_back(
        {.text = fmt::format("{} {}", reference_label_mark, label.text), .colour = label.colour});
}

Box make_box(const Diagram& diagram, Indexes nodes, BoxContent content) {
  const Node& first = diagram.nodes[nodes.front()];
  Box box{.style = style_of(first, diagram.view), .nodes = {nodes.begin(), nodes.end()}};
  std::vector<std::string> captions = caption_lines(first);
  const bool folded = nodes.size() > 1;
  if (folded) {
    captions.insert(captions.begin(), count_of(nodes.size(), name_of(first.ref.kind)));
    for (const std::size_t node : nodes) box.searchable.push_back(visible(diagram.nodes[node].ref.name));
  }
  if (content.joins_captions && !captions.empty()) captions = {join(captions, ", ")};
  fill_box(box, folded ? folded_titles(diagram, nodes) : title_lines(first), captions, std::move(content));
  return box;
}

Box sample_box(const Node& node, View view) {
  Box box{.style = style_of(node, view)};
  Typesetter typesetter(box);
  typesetter.add_centred(join(title_lines(node), " "), detail_font, ink);
  typesetter.finish();
  return box;
}

void widen(Box& box, double width) {
  box.rect.width = std::max(box.rect.width, 2 * std::ceil(width / 2));
  for (Text& text : box.texts) {
    if (text.centred) text.at.x = box.rect.width / 2;
  }
}

}  // namespace rabbitmq_graph
