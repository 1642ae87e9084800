#include <algorithm>

#include "diff/comparison.hpp"
#include "rabbitmq_graph/flow/binding_knowledge.hpp"

namespace rabbitmq_graph {
namespace {

bool is_stated(const Link& link) {
  return link.kind == ConnectionKind::publishes || link.kind == ConnectionKind::consumes ||
         link.kind == ConnectionKind::flow;
}

/// A side with what only the other one could see. A definitions file lists no clients and a live broker no
/// publishers, and that is not their going away.
Topology completed(Topology topology, const Topology& other) {
  if (topology.publishers.empty()) topology.publishers = other.publishers;
  for (const Consumer& consumer : other.consumers) {
    if (!topology.knows(Aspect::consumers, consumer.source.vhost)) topology.consumers.push_back(consumer);
  }
  const bool has_notes = std::ranges::any_of(topology.links, is_stated);
  for (const Link& link : other.links) {
    const std::string& vhost = lives_in_vhost(link.from.kind) ? link.from.vhost : link.to.vhost;
    const bool is_rule = link.kind == ConnectionKind::mirror || link.kind == ConnectionKind::forward;
    if (is_stated(link) ? !has_notes : !topology.knows(is_rule ? Aspect::forwarding : Aspect::links, vhost))
      topology.links.push_back(link);
  }
  topology.components.insert(topology.components.end(), other.components.begin(), other.components.end());
  topology.normalise();
  return topology;
}

bool is_asked_about(const Compared& side, const Ref& ref) {
  const auto vertex = side.graph.find(ref);
  return vertex && side.selection.chosen[*vertex];
}

}  // namespace

std::vector<Affected> affected_by(const Compared& before, const Compared& after) {
  const Topology today = completed(before.graph.topology(), after.graph.topology());
  const Topology changed = completed(after.graph.topology(), before.graph.topology());
  const BindingKnowledge bindings(changed);

  const auto counts = [&](const ServiceMap& map, const Delivery& delivery) {
    const Vertex& source = map.graph->vertices()[delivery.source];
    // Where the new side does not show the way, nobody is known to be hurt.
    if (!bindings.is_complete(source.ref.vhost) || !today.knows(Aspect::exchanges, source.ref.vhost) ||
        (is_short_lived(source) && !changed.knows(Aspect::exclusive_queues, source.ref.vhost)))
      return false;
    return std::ranges::any_of(std::array{delivery.source, delivery.reader, map.sender_of(delivery),
                                          map.sends[delivery.send].entry.vertex},
                               [&](std::size_t party) {
                                 return is_asked_about(before, map.ref_of(party)) ||
                                        is_asked_about(after, map.ref_of(party));
                               });
  };
  const Graph graph(today);
  return affected_of(impact_of_change(map_services(graph), Graph(changed), counts));
}

}  // namespace rabbitmq_graph
