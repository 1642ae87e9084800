#include "rabbitmq_graph/views/diagram.hpp"

#include <algorithm>
#include <set>

#include "rabbitmq_graph/model/text.hpp"

namespace rabbitmq_graph {

std::string node_id(const Ref& ref) {
  std::string id(name_of(ref.kind));
  if (lives_in_vhost(ref.kind)) {
    const bool plain = ref.vhost.find_first_of("%:") == std::string::npos;
    id.append(":").append(plain ? ref.vhost : replace_all(replace_all(ref.vhost, "%", "%25"), ":", "%3A"));
  }
  return id.append(":").append(ref.name);
}

std::vector<std::string> title_lines(const Node& node) {
  if (node.label.empty()) return {visible(node.ref.name)};
  std::vector<std::string> lines;
  for (const auto line : split(trim(node.label), '\n')) lines.push_back(visible(trim(line)));
  return lines;
}

std::vector<std::string> vhosts_of(const Diagram& diagram) {
  std::set<std::string> vhosts;
  for (const auto& node : diagram.nodes) {
    if (!node.ref.vhost.empty()) vhosts.insert(node.ref.vhost);
  }
  return {vhosts.begin(), vhosts.end()};
}

std::vector<std::string> frame_of_nodes(const Diagram& diagram) {
  if (diagram.view != View::flow || vhosts_of(diagram).size() < 2)
    return std::vector<std::string>(diagram.nodes.size());
  std::vector<std::string> frames;
  frames.reserve(diagram.nodes.size());
  for (const auto& node : diagram.nodes) frames.push_back(node.ref.vhost);
  std::vector<bool> shared(frames.size());
  const auto touch = [&](std::size_t node, const std::string& vhost) {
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

std::map<std::string, std::vector<std::size_t>> nodes_by_frame(const Diagram& diagram) {
  const std::vector<std::string> frames = frame_of_nodes(diagram);
  std::map<std::string, std::vector<std::size_t>> members;
  for (std::size_t i = 0; i < frames.size(); ++i) members[frames[i]].push_back(i);
  return members;
}

Diagram subdiagram(const Diagram& diagram, const std::vector<bool>& keep_node,
                   const std::vector<bool>& keep_edge) {
  Diagram part{.view = diagram.view, .notes = diagram.notes};
  std::vector<std::size_t> new_index(diagram.nodes.size());
  for (std::size_t i = 0; i < diagram.nodes.size(); ++i) {
    new_index[i] = part.nodes.size();
    if (keep_node[i]) part.nodes.push_back(diagram.nodes[i]);
  }
  for (std::size_t i = 0; i < diagram.edges.size(); ++i) {
    const Edge& edge = diagram.edges[i];
    if (!keep_node[edge.from] || !keep_node[edge.to] || (!keep_edge.empty() && !keep_edge[i])) continue;
    Edge& kept = part.edges.emplace_back(edge);
    kept.from = new_index[edge.from];
    kept.to = new_index[edge.to];
  }
  for (const auto& route : diagram.routes) {
    if (!keep_node[route.from] || !keep_node[route.to] || (route.via && !keep_node[*route.via])) continue;
    Route& kept = part.routes.emplace_back(route);
    kept.from = new_index[route.from];
    kept.to = new_index[route.to];
    if (route.via) kept.via = new_index[*route.via];
  }
  return part;
}

}  // namespace rabbitmq_graph
