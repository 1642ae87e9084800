#include "rabbitmq_graph/layout/sketch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "rabbitmq_graph/model/text.hpp"
#include "rabbitmq_graph/views/style.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::size_t min_folded = 3;

void label_bundle(Bundle& bundle, const Diagram& diagram) {
  std::unordered_set<std::string> seen;
  for (const std::size_t edge : bundle.edges) {
    std::string caption = edge_caption(diagram.edges[edge]);
    if (bundle.edges.size() == 1 || seen.insert(caption).second) bundle.labels.push_back(std::move(caption));
  }
  if (bundle.labels.size() == 1 && bundle.labels.front().empty()) bundle.labels.clear();
  // Among other keys, the empty one would be a blank line.
  std::replace(bundle.labels.begin(), bundle.labels.end(), std::string(), std::string("(no key)"));
}

/// `leader` gives for each node the first node of its item.
Sketch sketch_of(const Diagram& diagram, const std::vector<std::size_t>& leader) {
  Sketch sketch{diagram};
  const bool framed = diagram.view == View::flow && vhosts_of(diagram).size() > 1;
  const auto frames = framed ? frame_of_nodes(diagram) : std::vector<std::string>(diagram.nodes.size());
  std::vector<std::size_t> item_of(diagram.nodes.size());
  for (std::size_t node = 0; node < diagram.nodes.size(); ++node) {
    item_of[node] = leader[node] == node ? sketch.items.size() : item_of[leader[node]];
    if (leader[node] == node) sketch.items.push_back({.frame = frames[node]});
    sketch.items[item_of[node]].nodes.push_back(node);
  }

  std::map<std::tuple<std::size_t, std::size_t, ConnectionKind, bool, Change>, std::size_t> bundle_of;
  for (std::size_t index = 0; index < diagram.edges.size(); ++index) {
    const Edge& edge = diagram.edges[index];
    const std::size_t from = item_of[edge.from];
    const std::size_t to = item_of[edge.to];
    const auto [found, is_new] =
        bundle_of.try_emplace({from, to, edge.kind, edge.dangling, edge.change}, sketch.bundles.size());
    if (is_new) {
      sketch.bundles.push_back({from, to});
      sketch.items[from].out.push_back(found->second);
      sketch.items[to].in.push_back(found->second);
    }
    sketch.bundles[found->second].edges.push_back(index);
  }
  for (Bundle& bundle : sketch.bundles) label_bundle(bundle, diagram);
  return sketch;
}

std::vector<std::size_t> each_alone(const Diagram& diagram) {
  std::vector<std::size_t> leader(diagram.nodes.size());
  std::iota(leader.begin(), leader.end(), 0);
  return leader;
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

Sketch plain_sketch(const Diagram& diagram) { return sketch_of(diagram, each_alone(diagram)); }

Sketch folded_sketch(const Diagram& diagram) {
  std::vector<bool> is_queue;
  std::vector<bool> is_unnamed;
  for (const Node& node : diagram.nodes) {
    is_queue.push_back(node.ref.kind == Kind::queue && node.label.empty());
    is_unnamed.push_back(node.status == Status::unnamed);
  }
  // Each queue has an unnamed consumer of its own. These do not tell queues apart, and fold when they do.
  const auto any_unnamed = [&](std::size_t node) { return is_unnamed[node] ? diagram.nodes.size() : node; };
  std::vector<std::size_t> leader = each_alone(diagram);
  fold_equal(signatures(diagram, is_queue, any_unnamed), leader);
  fold_equal(signatures(diagram, is_unnamed, [&](std::size_t node) { return leader[node]; }), leader);
  return sketch_of(diagram, leader);
}

}  // namespace rabbitmq_graph
