#include "layout/bus_boxes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "layout/boxes.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::size_t max_mentions = 4;
constexpr double max_reference_width = 170;
constexpr std::string_view reference_label_mark = "\u2003▹";  // Indented, under its reference.

/// With its kind where the name alone could mean another node.
std::vector<std::string> names_of_items(const Sketch& sketch) {
  std::unordered_map<std::string_view, std::optional<Kind>> kind_of_name;  // Empty if kinds share the name.
  kind_of_name.reserve(sketch.diagram.nodes.size());
  std::vector<const std::optional<Kind>*> only_kind;
  for (const Node& node : sketch.diagram.nodes) {
    std::optional<Kind>& kind = kind_of_name.try_emplace(node.ref.name, node.ref.kind).first->second;
    if (kind != node.ref.kind) kind.reset();
    only_kind.push_back(&kind);
  }
  std::vector<std::string> names;
  names.reserve(sketch.items.size());
  for (const Item& item : sketch.items) {
    std::string& name = names.emplace_back(join(title_lines(sketch.diagram.nodes[item.nodes.front()]), " "));
    if (!*only_kind[item.nodes.front()]) name = fmt::format("{} {}", name_of(item.kind), name);
    if (item.nodes.size() > 1) name += fmt::format(" and {} alike", item.nodes.size() - 1);
  }
  return names;
}

}  // namespace

BusBoxWriter::BusBoxWriter(const Sketch& sketch, const BusPlan& plan)
    : sketch_(sketch), plan_(plan), names_(names_of_items(sketch)) {}

Box BusBoxWriter::box_for(std::size_t index) const {
  const Spot& spot = plan_.spots[index];
  const Item& item = sketch_.items[spot.item];
  const bool is_main = plan_.main_spot[spot.item] == index;
  BoxContent content{.is_hub = has_trunk(plan_, spot), .is_repeated = plan_.spot_count[spot.item] > 1};
  if (!spot.lines.empty()) {
    for (const Label& label : sketch_.bundles[spot.lines.front()].labels) {
      content.details.push_back(
          {.text = fmt::format("{} {}", label_mark, label.text), .colour = label.colour});
    }
  }
  if (is_main) {
    add_far_ends(index, item.in, false, content.details);
    add_far_ends(index, item.out, true, content.details);
  }
  Box box = make_box(sketch_.diagram, item.nodes, std::move(content));
  box.is_copy = !is_main;
  return box;
}

/// Keys belong with their queue, and the rest with its sender.
bool BusBoxWriter::is_told_by_sender(std::size_t bundle) const {
  return sketch_.bundles[bundle].kind != ConnectionKind::binding ||
         sketch_.items[sketch_.bundles[bundle].to].kind != Kind::queue;
}

std::string BusBoxWriter::name_for(std::size_t item, std::size_t reader) const {
  const std::string_view frame = sketch_.items[item].frame;
  if (frame.empty() || frame == sketch_.items[reader].frame) return names_[item];
  return fmt::format("{} (vhost {})", names_[item], visible(frame));
}

Text BusBoxWriter::reference(std::size_t index, bool outgoing) const {
  const Bundle& bundle = sketch_.bundles[index];
  const std::size_t far = outgoing ? bundle.to : bundle.from;
  return {.text = fmt::format("{} {}", outgoing ? outgoing_mark : incoming_mark,
                              name_for(far, outgoing ? bundle.from : bundle.to)),
          .colour = text_colour(bundle.style),
          .refers_to = sketch_.items[far].nodes.front(),
          .edges = list_of(bundle.edges)};
}

/// Whether a bundle's line ends at a copy of the item, and not at its main spot.
bool BusBoxWriter::ends_at_copy(std::size_t main, std::size_t bundle, bool outgoing) const {
  const std::size_t end = *plan_.line_spot[bundle];
  return end != main && plan_.spots[end].is_feeder == outgoing;
}

/// A reference is spelt out at one end. The other end mentions it, as a main box does the lines of its
/// copies, so that no box looks less connected than it is.
void BusBoxWriter::add_far_ends(std::size_t main, Indexes bundles, bool outgoing,
                                std::vector<Text>& details) const {
  const Spot& spot = plan_.spots[main];
  const bool is_one_of_equals = spot.children.empty() && !spot.lines.empty() && spot.is_feeder == outgoing;
  std::vector<std::size_t> mentions;
  for (const std::size_t bundle : bundles) {
    if (plan_.line_spot[bundle]) {
      if (!is_one_of_equals && ends_at_copy(main, bundle, outgoing)) mentions.push_back(bundle);
    } else if (is_told_by_sender(bundle) == outgoing) {
      spell_out(bundle, outgoing, details);
    } else if (sketch_.bundles[bundle].from != sketch_.bundles[bundle].to) {
      mentions.push_back(bundle);
    }
  }
  if (mentions.size() > max_mentions) {
    details.push_back(summary(mentions, outgoing));
  } else {
    for (const std::size_t bundle : mentions) details.push_back(reference(bundle, outgoing));
  }
}

void BusBoxWriter::spell_out(std::size_t bundle, bool outgoing, std::vector<Text>& details) const {
  Text text = reference(bundle, outgoing);
  const std::vector<Label>& labels = sketch_.bundles[bundle].labels;
  const bool fits_one_line =
      labels.size() == 1 && text_width(text.text + labels.front().text, detail_font) <= max_reference_width;
  if (fits_one_line) text.text += fmt::format(" ({})", labels.front().text);
  details.push_back(std::move(text));
  if (fits_one_line) return;
  for (const Label& label : labels) {
    details.push_back(
        {.text = fmt::format("{} {}", reference_label_mark, label.text), .colour = label.colour});
  }
}

Text BusBoxWriter::summary(Indexes bundles, bool outgoing) const {
  std::vector<std::size_t> items;
  items.reserve(bundles.size());
  for (const auto index : bundles)
    items.push_back(outgoing ? sketch_.bundles[index].to : sketch_.bundles[index].from);
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
  std::size_t count = 0;
  for (const std::size_t item : items) count += sketch_.items[item].nodes.size();
  return {.text = fmt::format("{} {} elsewhere", outgoing ? outgoing_mark : incoming_mark,
                              count_of(count, outgoing ? "receiver" : "sender"))};
}

}  // namespace rabbitmq_graph
