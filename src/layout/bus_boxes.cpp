#include "layout/bus_boxes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>
#include <utility>

#include "layout/boxes.hpp"
#include "layout/plain_words.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::size_t max_mentions = 4;
constexpr std::size_t min_queues_for_badge = 4;
constexpr auto badges = std::to_array<std::string_view>({"①", "②", "③", "④", "⑤", "⑥", "⑦", "⑧", "⑨", "⑩"});

/// With its kind where the name alone could mean another node.
std::vector<std::string> names_of_items(const Sketch& sketch) {
  std::unordered_map<std::string_view, std::optional<Kind>> kind_of_name;  // Empty if kinds share the name.
  std::vector<const std::optional<Kind>*> only_kind;
  for (const Node& node : sketch.diagram.nodes) {
    std::optional<Kind>& kind = kind_of_name.try_emplace(node.ref.name, node.ref.kind).first->second;
    if (kind != node.ref.kind) kind.reset();
    only_kind.push_back(&kind);
  }
  std::vector<std::string> names;
  for (const SketchItem& item : sketch.items) {
    std::string& name = names.emplace_back(join(title_lines(sketch.diagram.nodes[item.nodes.front()]), " "));
    if (!*only_kind[item.nodes.front()]) name = fmt::format("{} {}", name_of(item.kind), name);
    if (item.nodes.size() > 1) name += fmt::format(" and {} alike", item.nodes.size() - 1);
  }
  return names;
}

}  // namespace

BusBoxWriter::BusBoxWriter(const Sketch& sketch, const BusPlan& plan)
    : sketch_(sketch), plan_(plan), names_(names_of_items(sketch)) {
  give_badges();
}

/// A dead-letter route that many queues share is written once, and each of the queues gets its sign.
void BusBoxWriter::give_badges() {
  std::map<std::pair<std::size_t, std::vector<Label>>, std::vector<std::size_t>> alike;
  std::set<std::size_t> senders;
  for (std::size_t index = 0; index < sketch_.bundles.size(); ++index) {
    const Bundle& bundle = sketch_.bundles[index];
    const bool is_plain = bundle.edges.size() == sketch_.items[bundle.from].nodes.size() &&
                          sketch_.diagram.edges[bundle.edges.front()].change == Change::none;
    if (bundle.kind == ConnectionKind::dead_letter && !plan_.line_spot[index] && is_plain &&
        bundle.labels.size() == 1 && senders.insert(bundle.from).second)
      alike[{bundle.to, bundle.labels}].push_back(index);
  }
  for (auto& entry : alike) {
    if (entry.second.size() >= min_queues_for_badge) badged_.push_back(std::move(entry.second));
  }
  std::ranges::stable_sort(badged_, std::greater{}, [](const auto& bundles) { return bundles.size(); });
  badged_.resize(std::min(badged_.size(), badges.size()));
  for (std::size_t badge = 0; badge < badged_.size(); ++badge) {
    for (const std::size_t bundle : badged_[badge]) badge_of_[bundle] = badge;
  }
}

Scene BusBoxWriter::badge_key() const {
  Scene key;
  for (std::size_t badge = 0; badge < badged_.size(); ++badge) {
    const Bundle& bundle = sketch_.bundles[badged_[badge].front()];
    const std::string_view frame = sketch_.items[bundle.to].frame;
    const std::string& label = sketch_.diagram.edges[bundle.edges.front()].label;
    std::string text = fmt::format("{} dead-letters to {}", badges[badge], names_[bundle.to]);
    if (!frame.empty()) text += " in vhost " + visible(frame);
    if (!label.empty())
      text += label == own_name_key ? ", with its own name as the key" : ", with the key " + visible(label);
    Text style{.font = name_font, .colour = text_colour(bundle.style)};
    style.refers_to = sketch_.items[bundle.to].nodes.front();
    for (const std::size_t each : badged_[badge])
      std::ranges::copy(sketch_.bundles[each].edges, std::back_inserter(style.edges));
    key.write(wrap(text, name_font, 900), std::move(style), {0, key.height + 2});
  }
  return key;
}

Box BusBoxWriter::box_for(std::size_t index) const {
  const Spot& spot = plan_.spots[index];
  const SketchItem& item = sketch_.items[spot.item];
  const bool is_main = plan_.main_spot[spot.item] == index;
  BoxContent content{.is_hub = has_trunk(plan_, spot), .is_repeated = plan_.spot_count[spot.item] > 1};
  if (!spot.lines.empty()) add_labels(sketch_.bundles[spot.lines.front()], content.details);
  if (is_main) {
    add_far_ends(index, item.in, false, content.details);
    add_far_ends(index, item.out, true, content.details);
    for (const std::size_t bundle : item.out) {
      if (!badge_of_.contains(bundle)) continue;
      content.badge = reference(bundle, true);
      content.badge->text = badges[badge_of_.at(bundle)];
      content.badge->font = name_font;
    }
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
  const auto [near, far] = outgoing ? std::pair(bundle.from, bundle.to) : std::pair(bundle.to, bundle.from);
  return reference_to(sketch_, bundle, outgoing, name_for(far, near));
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
  std::map<std::size_t, std::size_t> queues_with_badge;
  for (const std::size_t bundle : bundles) {
    if (const auto badge = badge_of_.find(bundle); badge != badge_of_.end()) {
      if (!outgoing) queues_with_badge[badge->second] += sketch_.bundles[bundle].edges.size();
    } else if (plan_.line_spot[bundle]) {
      if (!is_one_of_equals && ends_at_copy(main, bundle, outgoing)) mentions.push_back(bundle);
    } else if (is_told_by_sender(bundle) == outgoing) {
      add_reference(reference(bundle, outgoing), sketch_.bundles[bundle], details);
    } else if (sketch_.bundles[bundle].from != sketch_.bundles[bundle].to) {
      mentions.push_back(bundle);
    }
  }
  for (const auto& [badge, count] : queues_with_badge) {
    details.push_back({.text = fmt::format("{} {} queues marked {}", incoming_mark, count, badges[badge]),
                       .colour = text_colour(sketch_.bundles[badged_[badge].front()].style)});
  }
  if (mentions.size() > max_mentions) {
    details.push_back(summary(mentions, outgoing));
  } else {
    for (const std::size_t bundle : mentions) details.push_back(reference(bundle, outgoing));
  }
}

Text BusBoxWriter::summary(Indexes bundles, bool outgoing) const {
  std::vector<std::size_t> items;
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
