#include "rabbitmq_graph/views/diagram.hpp"

#include <algorithm>
#include <set>

#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {

std::string node_id(const Ref& ref) {
  std::string id(name_of(ref.kind));
  if (lives_in_vhost(ref.kind)) {
    const bool plain = ref.vhost.find_first_of("%:") == std::string::npos;
    id.append(":").append(plain ? ref.vhost : replace_all(replace_all(ref.vhost, "%", "%25"), ":", "%3A"));
  }
  return id.append(":").append(ref.name);
}

std::string unnamed_client_id(const Ref& object, bool reads) {
  return (reads ? "consumer-of:" : "publisher-to:") + node_id(object);
}

const NodeDetails& details_of(const Node& node) {
  static const NodeDetails none;
  return node.details ? *node.details : none;
}

std::vector<std::string> title_lines(const Node& node) {
  if (node.label.empty()) return {visible(node.ref.name)};
  std::vector<std::string> lines;
  for (const auto line : split(trim(node.label), '\n')) lines.push_back(visible(trim(line)));
  return lines;
}

bool is_grouped(const Diagram& diagram) {
  return !diagram.nodes.empty() && diagram.nodes.front().ref.kind == Kind::group;  // Groups come first.
}

std::vector<std::string> vhosts_of(const Diagram& diagram) {
  std::set<std::string> vhosts;
  for (const auto& node : diagram.nodes) {
    if (!node.ref.vhost.empty()) vhosts.insert(node.ref.vhost);
  }
  return {vhosts.begin(), vhosts.end()};
}

std::vector<std::string_view> frame_of_nodes(const Diagram& diagram) {
  if (diagram.view != View::flow || is_grouped(diagram) || vhosts_of(diagram).size() < 2)
    return std::vector<std::string_view>(diagram.nodes.size());
  std::vector<std::string_view> frames;
  frames.reserve(diagram.nodes.size());
  for (const auto& node : diagram.nodes) frames.push_back(node.ref.vhost);
  std::vector<bool> shared(frames.size());
  const auto touch = [&](std::size_t node, std::string_view vhost) {
    if (vhost.empty() || !diagram.nodes[node].ref.vhost.empty() || shared[node]) return;
    shared[node] =
        diagram.nodes[node].ref.kind == Kind::broker || (!frames[node].empty() && frames[node] != vhost);
    frames[node] = shared[node] ? "" : vhost;
  };
  for (const auto& edge : diagram.edges) {
    touch(edge.from, diagram.nodes[edge.to].ref.vhost);
    touch(edge.to, diagram.nodes[edge.from].ref.vhost);
  }
  return frames;
}

std::map<std::string_view, std::vector<std::size_t>> nodes_by_frame(const Diagram& diagram) {
  const std::vector<std::string_view> frames = frame_of_nodes(diagram);
  std::map<std::string_view, std::vector<std::size_t>> members;
  for (std::size_t i = 0; i < frames.size(); ++i) members[frames[i]].push_back(i);
  return members;
}

}  // namespace rabbitmq_graph
