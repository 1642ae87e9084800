#include <fmt/format.h>

#include <algorithm>

#include "page_rows.hpp"
#include "page_template.hpp"
#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/layout/engines.hpp"
#include "rabbitmq_graph/layout/svg_writer.hpp"
#include "rabbitmq_graph/support/json_lines.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

/// With more, no name could be read while the picture fills a screen.
constexpr std::size_t max_pictured_nodes = 150;

template <typename Items, typename Write>
std::string json_list(const Items& items, Write write) {
  std::vector<std::string> parts;
  parts.reserve(items.size());
  for (const auto& item : items) parts.push_back(write(item));
  return "[" + join(parts, ",") + "]";
}

/// Owners say most, and then vhosts, as long as they take in most nodes and no one of them nearly all.
std::vector<NodeGroup> telling_groups(const Diagram& diagram) {
  for (const GroupBy by : {GroupBy::owner, GroupBy::vhost}) {
    std::vector<NodeGroup> groups = groups_of(diagram, by);
    std::size_t grouped = 0;
    std::size_t largest = 0;
    for (const NodeGroup& group : groups) {
      grouped += group.nodes.size();
      largest = std::max(largest, group.nodes.size());
    }
    if (grouped * 2 > diagram.nodes.size() && largest * 10 < grouped * 9) return groups;
  }
  return groups_of(diagram, GroupBy::prefix);
}

/// What the view opens on: its picture, or its groups.
std::string opening_of(const Diagram& diagram, const FormatInput& input, PageLexicon& lexicon) {
  std::vector<NodeGroup> groups;
  if (input.group_by) groups = groups_of(diagram, *input.group_by);
  // An engine that the user named may fail, or take a minute, so the other views do without it.
  const std::string layout = diagram.view == input.diagram.view ? input.layout : "auto";
  if (groups.empty() && (diagram.nodes.size() <= max_pictured_nodes || layout != "auto"))
    return R"("groups":[],"picture":)" + json_string(svg_of(lay_out(diagram, layout), diagram));
  if (groups.empty()) groups = telling_groups(diagram);
  return R"("groups":)" + json_list(groups, [&](const NodeGroup& group) { return page_row(group, lexicon); });
}

std::string view_json(const Diagram& diagram, const FormatInput& input, PageLexicon& lexicon) {
  const Walkable walk = walkable(diagram, input.graph);
  auto rules = walk.nodes.begin();
  const std::string nodes = json_list(
      diagram.nodes, [&](const Node& node) { return page_row(node, *rules++, diagram.view, lexicon); });
  const std::string links =
      json_list(walk.edges, [&](const WalkableEdge& edge) { return page_row(edge, lexicon); });
  const std::string notes =
      json_list(diagram.notes, [](const std::string& note) { return json_string(visible(note)); });
  return fmt::format("\n{{\"view\":\"{}\",\"notes\":{},\n\"nodes\":{},\n\"links\":{},\n{}}}",
                     name_of(diagram.view), notes, nodes, links, opening_of(diagram, input, lexicon));
}

std::string page_data(const FormatInput& input) {
  PageLexicon lexicon;
  const Story story = input.story ? input.story() : Story{};
  std::vector<Diagram> views = input.views ? input.views() : std::vector{input.diagram};
  views.insert(views.end(), story.views.begin(), story.views.end());
  const std::string drawn =
      json_list(views, [&](const Diagram& view) { return view_json(view, input, lexicon); });
  const std::string lists = json_list(story.lists, [&](const RemarkList& list) {
    return fmt::format(
        R"({{"title":{},"advice":{},"marks":{},"remarks":{}}})", json_string(visible(list.title)),
        json_string(list.advice), list.marks,
        json_list(list.remarks, [&](const Remark& remark) { return page_row(remark, lexicon); }));
  });
  return fmt::format("{{\"title\":{},\n\"lists\":{},\n\"views\":{},\n{}}}", json_string(visible(story.title)),
                     lists, drawn, lexicon.json());
}

}  // namespace

std::string render_html(const FormatInput& input) {
  // Without a `<`, nothing in the data can end its element or open a comment.
  const std::string data = replace_all(page_data(input), "<", "\\u003c");
  return replace_all(page_template, "<!-- data -->",
                     R"(<script type="application/json" id="data">)" + data + "</script>");
}

}  // namespace rabbitmq_graph
