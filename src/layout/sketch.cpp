#include "rabbitmq_graph/layout/sketch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "rabbitmq_graph/model/sort_keys.hpp"
#include "rabbitmq_graph/model/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::size_t min_folded = 3;

std::vector<std::size_t> count_up(std::size_t count) {
  std::vector<std::size_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

void describe_bundle(Bundle& bundle, const Diagram& diagram) {
  const Edge& first = diagram.edges[bundle.edges.front()];
  bundle.style = style_of(first);
  std::set<Label> seen;
  for (const std::size_t index : bundle.edges) {
    const Edge& edge = diagram.edges[index];
    if (edge.change != first.change || edge.dangling != first.dangling)
      bundle.style = style_of(Edge{.kind = edge.kind});
    Label label{edge_caption(edge), text_colour(style_of(edge))};
    if (bundle.edges.size() == 1 || seen.insert(label).second) bundle.labels.push_back(std::move(label));
  }
  // Among other keys, a binding's empty one would be a blank line.
  const bool has_text =
      std::ranges::any_of(bundle.labels, [](const Label& label) { return !label.text.empty(); });
  for (Label& label : bundle.labels) {
    if (label.text.empty() && has_text && bundle.kind == ConnectionKind::binding) label.text = "(no key)";
  }
  std::erase_if(bundle.labels, [](const Label& label) { return label.text.empty(); });
}

/// `leader` gives for each node the first node of its item.
std::vector<Item> items_of(const Diagram& diagram, const std::vector<std::size_t>& leader) {
  auto frames = frame_of_nodes(diagram);
  std::vector<Item> items(diagram.nodes.size());
  for (std::size_t node = 0; node < diagram.nodes.size(); ++node) {
    items[node].kind = diagram.nodes[node].ref.kind;
    items[node].frame = std::move(frames[node]);
    items[leader[node]].nodes.push_back(node);
  }
  std::erase_if(items, [](const Item& item) { return item.nodes.empty(); });
  return items;
}

Sketch sketch_of(const Diagram& diagram, std::vector<Item> items, bool line_for_each_look) {
  Sketch sketch{diagram, std::move(items)};
  std::vector<std::size_t> item_of(diagram.nodes.size());
  for (std::size_t item = 0; item < sketch.items.size(); ++item) {
    for (const std::size_t node : sketch.items[item].nodes) item_of[node] = item;
  }
  using Line = std::tuple<std::size_t, std::size_t, ConnectionKind, bool, Change>;
  std::vector<std::pair<Line, std::size_t>> lines;
  lines.reserve(diagram.edges.size());
  for (const Edge& edge : diagram.edges) {
    lines.emplace_back(
        Line{item_of[edge.from], item_of[edge.to], edge.kind, line_for_each_look && edge.dangling,
             line_for_each_look ? edge.change : Change::none},
        lines.size());
  }
  std::ranges::sort(lines);
  sketch.bundles.reserve(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const auto& [from, to, kind, dangling, change] = lines[i].first;
    if (i == 0 || lines[i].first != lines[i - 1].first) {
      sketch.items[from].out.push_back(sketch.bundles.size());
      sketch.items[to].in.push_back(sketch.bundles.size());
      sketch.bundles.push_back({from, to, kind});
    }
    sketch.bundles.back().edges.push_back(lines[i].second);
  }
  for (Bundle& bundle : sketch.bundles) describe_bundle(bundle, diagram);
  return sketch;
}

/// Equal for nodes that look the same, but for their names, and have the same connections.
/// `neighbour` says which nodes count as the same far end.
template <typename Neighbour>
std::vector<std::string> signatures(const Diagram& diagram, const std::vector<bool>& wanted,
                                    Neighbour neighbour) {
  std::vector<std::vector<std::string>> parts(diagram.nodes.size());
  for (const Edge& edge : diagram.edges) {
    const auto describe_end = [&](char direction, std::size_t other) {
      return fmt::format("{}{} {} {} {} {}", direction, neighbour(other), name_of(edge.kind),
                         name_of(edge.change), edge.dangling, visible(edge.label));
    };
    if (wanted[edge.from]) parts[edge.from].push_back(describe_end('>', edge.to));
    if (wanted[edge.to]) parts[edge.to].push_back(describe_end('<', edge.from));
  }
  std::vector<std::string> result(diagram.nodes.size());
  for (std::size_t index = 0; index < result.size(); ++index) {
    if (!wanted[index]) continue;
    const Node& node = diagram.nodes[index];
    std::sort(parts[index].begin(), parts[index].end());
    // Unconnected queues are siblings only if their names say so.
    const std::string connections =
        parts[index].empty() ? name_stem(node.ref.name) : join(parts[index], "\n");
    result[index] = fmt::format("{}\t{}\t{} {}\t{}", visible(node.ref.vhost), join(caption_lines(node), "\n"),
                                static_cast<int>(node.status), node.temporary, connections);
  }
  return result;
}

void fold_equal(const std::vector<std::string>& signatures, std::vector<std::size_t>& leader) {
  std::unordered_map<std::string_view, std::vector<std::size_t>> groups;
  for (std::size_t node = 0; node < signatures.size(); ++node) {
    if (!signatures[node].empty()) groups[signatures[node]].push_back(node);
  }
  for (const auto& [signature, nodes] : groups) {
    if (nodes.size() < min_folded) continue;
    for (const std::size_t node : nodes) leader[node] = nodes.front();
  }
}

}  // namespace

std::string name_stem(const std::string& name) {
  std::string stem = name;
  std::erase_if(stem, [](char letter) { return letter >= '0' && letter <= '9'; });
  return stem;
}

Sketch plain_sketch(const Diagram& diagram) {
  return sketch_of(diagram, items_of(diagram, count_up(diagram.nodes.size())), true);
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
  fold_equal(signatures(diagram, is_queue, any_unnamed), leader);
  fold_equal(signatures(diagram, is_unnamed, [&](std::size_t node) { return leader[node]; }), leader);
  std::vector<Item> items = items_of(diagram, leader);
  SortKeys names;
  for (const Item& item : items) names.add({diagram.nodes[item.nodes.front()].ref.name});
  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (const std::size_t index : names.order()) sorted.push_back(std::move(items[index]));
  return sketch_of(diagram, std::move(sorted), false);
}

}  // namespace rabbitmq_graph
