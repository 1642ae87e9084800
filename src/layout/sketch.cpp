#include "layout/sketch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::size_t min_folded = 3;
constexpr std::size_t max_spelt_out_stacks = 10;

/// A line of the services view has all its keys in one label. They get lines that break only between keys.
std::vector<Label> broken_between_keys(const Label& label) {
  constexpr std::size_t max_length = 34;
  std::vector<Label> lines;
  std::string_view rest = label.text;
  while (rest.size() > max_length) {
    const std::size_t comma = std::min(rest.rfind(", ", max_length), rest.find(", ", max_length));
    if (comma == std::string_view::npos) break;
    lines.push_back({std::string(rest.substr(0, comma)), label.colour});
    rest.remove_prefix(comma + 2);
  }
  lines.push_back({std::string(rest), label.colour});
  return lines;
}

void describe_bundle(Bundle& bundle, const Diagram& diagram) {
  const Edge& first = diagram.edges[bundle.edges.front()];
  bundle.style = style_of(first);
  std::set<Label> seen;
  const auto has_text = [&](std::size_t index) { return !edge_caption(diagram.edges[index]).empty(); };
  for (const std::size_t index : bundle.edges) {
    const Edge& edge = diagram.edges[index];
    if (edge.change != first.change || edge.dangling != first.dangling)
      bundle.style = style_of(Edge{.kind = edge.kind});
    Label label{edge_caption(edge), text_colour(style_of(edge))};
    if (bundle.edges.size() > 1 && !seen.insert(label).second) continue;
    // Among other keys, a binding's empty one would be a blank line.
    if (label.text.empty() && bundle.kind == ConnectionKind::binding &&
        std::ranges::any_of(bundle.edges, has_text))
      label.text = "(no key)";
    if (!label.text.empty()) bundle.labels.push_back(std::move(label));
  }
  if (bundle.kind == ConnectionKind::sends && bundle.labels.size() == 1)
    bundle.labels = broken_between_keys(bundle.labels.front());
}

void add_bundles(Sketch& sketch, const std::vector<std::size_t>& item_of, bool line_for_each_look) {
  using BundleKey = std::tuple<std::size_t, std::size_t, ConnectionKind, bool, Change>;
  std::map<BundleKey, std::vector<std::size_t>> lines;
  for (std::size_t index = 0; index < sketch.diagram.edges.size(); ++index) {
    const Edge& edge = sketch.diagram.edges[index];
    const Change change = line_for_each_look ? edge.change : Change::none;
    lines[{item_of[edge.from], item_of[edge.to], edge.kind, line_for_each_look && edge.dangling, change}]
        .push_back(index);
  }
  for (auto& [line, edges] : lines) {
    const auto& [from, to, kind, dangling, change] = line;
    sketch.items[from].out.push_back(sketch.bundles.size());
    sketch.items[to].in.push_back(sketch.bundles.size());
    sketch.bundles.push_back({.from = from, .to = to, .kind = kind, .edges = std::move(edges)});
    describe_bundle(sketch.bundles.back(), sketch.diagram);
  }
}

/// `item_of` numbers the items from 0, without a gap.
Sketch sketch_of(const Diagram& diagram, const std::vector<std::size_t>& item_of, bool line_for_each_look) {
  Sketch sketch{diagram, std::vector<SketchItem>(item_of.empty() ? 0 : std::ranges::max(item_of) + 1)};
  const std::vector<std::string_view> frames = frame_of_nodes(diagram);
  for (std::size_t node = 0; node < item_of.size(); ++node) {
    SketchItem& item = sketch.items[item_of[node]];
    if (item.nodes.empty()) item = {{}, diagram.nodes[node].ref.kind, frames[node]};
    item.nodes.push_back(node);
  }
  add_bundles(sketch, item_of, line_for_each_look);
  return sketch;
}

using Signatures = std::vector<std::pair<std::size_t, std::string>>;  // Each with its node.

/// Equal for nodes that look the same, but for their names, and have the same connections.
/// `neighbour` says which nodes count as the same far end.
template <typename Neighbour>
Signatures signatures(const Diagram& diagram, const std::vector<bool>& wanted, Neighbour neighbour) {
  std::vector<std::vector<std::string>> parts(diagram.nodes.size());
  for (const Edge& edge : diagram.edges) {
    const auto describe_end = [&](char direction, std::size_t other) {
      return fmt::format("{}{} {} {} {} {} {} {} {}", direction, neighbour(other), name_of(edge.kind),
                         name_of(edge.change), edge.dangling, name_of(edge.evidence), edge.certain,
                         edge.count, visible(edge.label));
    };
    if (wanted[edge.from]) parts[edge.from].push_back(describe_end('>', edge.to));
    if (wanted[edge.to]) parts[edge.to].push_back(describe_end('<', edge.from));
  }
  Signatures result;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    if (!wanted[index]) continue;
    const Node& node = diagram.nodes[index];
    std::sort(parts[index].begin(), parts[index].end());
    // Unconnected queues are siblings only if their names say so.
    const std::string connections =
        parts[index].empty() ? name_stem(node.ref.name) : join(parts[index], "\n");
    result.emplace_back(index, fmt::format("{}\t{}\t{} {} {} {}\t{}", visible(node.ref.vhost),
                                           join(caption_lines(node), "\n"), static_cast<int>(node.status),
                                           node.temporary, node.focused, node.context, connections));
  }
  return result;
}

/// A stack shows only so many names, so more make several stacks, unless they would make a wall of them.
void stack_up(const Diagram& diagram, Indexes alike, std::vector<std::size_t>& leader) {
  std::map<std::string, std::vector<std::size_t>> families;
  for (const std::size_t node : alike) families[name_stem(diagram.nodes[node].ref.name)].push_back(node);
  std::size_t stacks = (families.size() + max_stack_lines - 1) / max_stack_lines;
  if (stacks > max_spelt_out_stacks) stacks = 1;
  std::vector<std::vector<std::size_t>> members(stacks);
  std::size_t count = 0;
  for (const auto& family : families)
    std::ranges::copy(family.second, std::back_inserter(members[count++ * stacks / families.size()]));
  for (const auto& stack : members) {
    const std::size_t first = std::ranges::min(stack);
    for (const std::size_t node : stack) leader[node] = first;
  }
}

void fold_equal(const Diagram& diagram, const Signatures& signatures, std::vector<std::size_t>& leader) {
  std::unordered_map<std::string_view, std::vector<std::size_t>> alike;
  for (const auto& [node, signature] : signatures) alike[signature].push_back(node);
  for (const auto& entry : alike) {
    if (entry.second.size() >= min_folded) stack_up(diagram, entry.second, leader);
  }
}

}  // namespace

std::vector<std::size_t> count_up(std::size_t count) {
  std::vector<std::size_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

std::string name_stem(const std::string& name) {
  std::string stem = name;
  std::erase_if(stem, [](char letter) { return letter >= '0' && letter <= '9'; });
  return stem;
}

Sketch plain_sketch(const Diagram& diagram) {
  return sketch_of(diagram, count_up(diagram.nodes.size()), true);
}

Sketch folded_sketch(const Diagram& diagram) {
  std::vector<bool> is_queue;
  std::vector<bool> is_unnamed;
  for (const Node& node : diagram.nodes) {
    is_queue.push_back(node.ref.kind == Kind::queue && node.label.empty());
    is_unnamed.push_back(node.status == Status::unnamed);
  }
  // Each queue has an unnamed consumer of its own. These do not tell queues apart, and fold when they do.
  const auto any_unnamed = [&](std::size_t node) { return is_unnamed[node] ? diagram.nodes.size() : node; };
  std::vector<std::size_t> leader = count_up(diagram.nodes.size());
  fold_equal(diagram, signatures(diagram, is_queue, any_unnamed), leader);
  fold_equal(diagram, signatures(diagram, is_unnamed, [&](std::size_t node) { return leader[node]; }),
             leader);
  std::vector<std::size_t> leaders = count_up(leader.size());
  std::erase_if(leaders, [&](std::size_t node) { return leader[node] != node; });
  std::ranges::stable_sort(
      leaders, {}, [&](std::size_t node) -> auto& { return diagram.nodes[node].ref.name; });
  std::vector<std::size_t> item_of(leader.size());
  for (std::size_t item = 0; item < leaders.size(); ++item) item_of[leaders[item]] = item;
  for (std::size_t node = 0; node < leader.size(); ++node) item_of[node] = item_of[leader[node]];
  return sketch_of(diagram, item_of, false);
}

}  // namespace rabbitmq_graph
