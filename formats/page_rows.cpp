#include "page_rows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <initializer_list>
#include <utility>

#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

using Numbers = std::vector<std::size_t>;

std::string list_of_numbers(const Numbers& numbers) { return fmt::format("[{}]", fmt::join(numbers, ",")); }

std::string traits(std::initializer_list<std::pair<const char*, bool>> all) {
  std::string present;
  for (const auto& [name, has] : all) {
    if (has) present.append(name) += ' ';
  }
  return present;
}

template <typename Lines>
std::string visible_lines(const Lines& lines) {
  std::vector<std::string> shown;
  shown.reserve(lines.size());
  for (const auto& line : lines) shown.push_back(visible(line));
  return join(shown, "\n");
}

std::string settings_text(const Arguments& settings) {
  std::vector<std::string> lines;
  for (const auto& [name, value] : settings) lines.push_back(name + " = " + value.text);
  return visible_lines(lines);
}

/// Headings and their texts, for the panel.
Numbers facts_of(const Node& node, PageLexicon& lexicon) {
  const NodeDetails& details = details_of(node);
  const auto prose = [](const std::string& text) { return visible_lines(split(trim(text), '\n')); };
  Numbers facts;
  const auto add = [&](const char* heading, const std::string& text) {
    if (!text.empty()) facts.insert(facts.end(), {lexicon.text(heading), lexicon.text(text)});
  };
  add("Description", prose(details.description));
  add("Owner", visible(details.owner));
  add("Name", node.label.empty() ? "" : visible(node.ref.name));
  add("Message format", prose(details.format));
  add("Arguments", settings_text(details.arguments));
  add("Policy", std::string(trim(visible(details.policy) + "\n" + settings_text(details.policy_definition))));
  return facts;
}

}  // namespace

std::string page_row(const Node& node, const WalkableNode& walk, View view, PageLexicon& lexicon) {
  // An id mostly ends in the name, which is written anyway.
  const std::size_t cut = node.id.size() - (node.id.ends_with(node.ref.name) ? node.ref.name.size() : 0);
  Numbers row{lexicon.text(node.id.substr(0, cut)),
              lexicon.text(node.id.substr(cut)),
              lexicon.text(std::string(name_of(node.ref.kind))),
              lexicon.text(visible(node.ref.vhost)),
              lexicon.text(visible(node.ref.name)),
              lexicon.text(join(title_lines(node), " ")),
              lexicon.text(join(caption_lines(node), "\n")),
              lexicon.look(node, view),
              lexicon.text(traits({{"outside", walk.outside},
                                   {"end", walk.end},
                                   {"ends-message", walk.ends_message},
                                   {"takes-keys", walk.takes_keys},
                                   {"missing", node.status == Status::missing},
                                   {"amber", node.alarm == Alarm::warning},
                                   {"red", node.alarm == Alarm::error}}))};
  Numbers holds;
  for (const Key& key : walk.holds) holds.push_back(lexicon.keys(key));
  return fmt::format("[{},{},{}]", fmt::join(row, ","), list_of_numbers(holds),
                     list_of_numbers(facts_of(node, lexicon)));
}

std::string page_row(const WalkableEdge& link, PageLexicon& lexicon) {
  const Passage& passage = link.passage;
  Numbers row{link.edge.from,
              link.edge.to,
              lexicon.look(link.edge),
              lexicon.text(edge_caption(link.edge)),
              lexicon.text(traits({{"implied", link.implied},
                                   {"doubtful", passage.doubtful},
                                   {"needs-headers", passage.needs_headers},
                                   {"headers-overrule", passage.headers_overrule}})),
              passage.takes == Key::any() ? 0 : lexicon.keys(passage.takes),
              passage.gives ? lexicon.keys(*passage.gives) : 0};
  for (const Key& key : passage.unless) row.push_back(lexicon.keys(key));
  return list_of_numbers(row);
}

std::string page_row(const NodeGroup& group, PageLexicon& lexicon) {
  return fmt::format("[{},{}]", lexicon.text(visible(group.name)), fmt::join(group.nodes, ","));
}

std::string page_row(const Remark& remark, PageLexicon& lexicon) {
  Numbers row{lexicon.text(visible(remark.text)), lexicon.text(remark.tone),
              lexicon.text(visible_lines(remark.details))};
  for (const std::string& id : remark.nodes) row.push_back(lexicon.text(id));
  return list_of_numbers(row);
}

}  // namespace rabbitmq_graph
