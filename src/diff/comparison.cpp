#include "diff/comparison.hpp"

#include <algorithm>

namespace rabbitmq_graph {
namespace {

std::string shown(const Setting& setting) {
  return setting.giver.empty() ? setting.value : setting.value + " (" + setting.giver + ")";
}

}  // namespace

Side::Side(const Compared& compared, const Graph& other, Change change)
    : graph(compared.graph),
      selection(compared.selection),
      topology(graph.topology()),
      other_topology(other.topology()),
      own_change(change),
      twins(twins_of(graph, other)),
      has_notes(!topology.components.empty() ||
                std::ranges::count(topology.links, ConnectionKind::flow, &Link::kind) > 0),
      knows_publishers(!std::ranges::all_of(topology.publishers, &Publisher::transient)) {}

bool Side::would_show(const Vertex& vertex) const {
  const auto& [kind, vhost, name] = vertex.ref;
  if (!lives_in_vhost(kind)) return has_notes;
  // A queue that is not durable goes from the lists while its node is down.
  const bool may_be_down = vertex.queue != nullptr && !vertex.queue->durable && !topology.down_nodes.empty();
  return topology.knows(Aspect::objects, vhost) && !may_be_down &&
         (kind != Kind::exchange || topology.knows(Aspect::exchanges, vhost)) &&
         (!is_short_lived(vertex) || (topology.knows(Aspect::exclusive_queues, vhost) &&
                                      other_topology.knows(Aspect::exclusive_queues, vhost)));
}

bool Side::would_show(const Link& link) const {
  const std::string& vhost = vhost_of(link.from, link.to);
  // A downstream broker is seen only while it is connected, as a consumer is.
  const bool is_downstream = link.kind == ConnectionKind::federation && link.name.empty();
  return would_show_links(link.kind, vhost) && (!is_downstream || topology.knows(Aspect::consumers, vhost));
}

bool Side::would_show_links(ConnectionKind kind, const std::string& vhost) const {
  switch (kind) {
    case ConnectionKind::shovel:
    case ConnectionKind::federation: return topology.knows(Aspect::links, vhost);
    case ConnectionKind::mirror:
    case ConnectionKind::forward: return topology.knows(Aspect::forwarding, vhost);
    default: return has_notes;
  }
}

Difference Side::only_here(Difference::Of of, const std::string& vhost, std::string text, Place place) const {
  Difference difference{of, own_change, vhost, std::move(text)};
  (own_change == Change::added ? difference.after : difference.before) = std::move(place);
  return difference;
}

std::vector<std::string> changed_settings(const Settings& before, const Settings& after) {
  std::vector<std::string> lines;
  for (const auto& [key, old] : before) {
    const auto now = after.find(key);
    if (now == after.end()) {
      lines.push_back(key + ": " + shown(old) + " -> none");
    } else if (now->second.value != old.value) {
      lines.push_back(key + ": " + shown(old) + " -> " + shown(now->second));
    }
  }
  for (const auto& [key, now] : after) {
    if (!before.contains(key)) lines.push_back(key + ": none -> " + shown(now));
  }
  std::sort(lines.begin(), lines.end());
  return lines;
}

std::vector<std::string> listed_settings(const Settings& settings) {
  std::vector<std::string> lines;
  for (const auto& [key, setting] : settings) lines.push_back(key + ": " + shown(setting));
  return lines;
}

}  // namespace rabbitmq_graph
