#include <algorithm>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/flow/impact.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

Topology without(Topology topology, const Ref& gone) {
  const auto is = [&](Kind kind, const std::string& vhost, const std::string& name) {
    return kind == gone.kind && name == gone.name && vhost == gone.vhost;
  };
  const auto is_application = [&](const auto& client) {
    return is(Kind::application, "", client.application.name);
  };
  std::erase_if(topology.exchanges,
                [&](const Exchange& each) { return is(Kind::exchange, each.vhost, each.name); });
  std::erase_if(topology.queues, [&](const Queue& each) { return is(Kind::queue, each.vhost, each.name); });
  std::erase_if(topology.topics, [&](const Topic& each) { return is(Kind::topic, each.vhost, each.name); });
  std::erase_if(topology.bindings, [&](const Binding& each) {
    return is(Kind::exchange, each.vhost, each.source) ||
           is(each.destination_kind, each.vhost, each.destination);
  });
  std::erase_if(topology.consumers,
                [&](const Consumer& each) { return each.source == gone || is_application(each); });
  // Those who publish to it go on doing so, and that is how they are hurt.
  std::erase_if(topology.publishers, is_application);
  std::erase_if(topology.links, [&](const Link& each) {
    return each.from == gone || (each.to == gone && !lives_in_vhost(gone.kind));
  });
  return topology;
}

}  // namespace

Ref find_subject(const ServiceMap& map, const std::string& name) {
  std::vector<Ref> found;
  std::vector<std::string> known;
  for (std::size_t party = 0; party < map.graph->vertices().size() + map.guessed.size(); ++party) {
    const Vertex* vertex = map.is_vertex(party) ? &map.graph->vertices()[party] : nullptr;
    if (vertex != nullptr && (vertex->presence == Presence::missing || vertex->named_by == Naming::none))
      continue;
    const Ref& ref = map.ref_of(party);
    known.push_back(ref.name);
    if (!ref.name.empty() && names_node(name, ref)) found.push_back(ref);
  }
  if (found.empty())
    throw Error("no exchange, queue or application is named \"{}\"{}", name,
                did_you_mean(without_kind(name), known));
  const Ref& first = found.front();
  const Ref& last = found.back();
  if (first.kind != last.kind)
    throw Error("\"{0}\" is ambiguous; write {1}:{0} or {2}:{0}", name, name_of(first.kind),
                name_of(last.kind));
  if (found.size() > 1)
    throw Error("{} is in the vhosts {} and {}; choose one with --vhost", phrase(first, first.vhost),
                first.vhost, last.vhost);
  return first;
}

Impact impact_of_removal(ServiceMap today, const Ref& subject) {
  const Topology topology = without(today.graph->topology(), subject);
  const auto all = [](const ServiceMap&, const Delivery&) { return true; };
  return impact_of_change(std::move(today), Graph(topology), all,
                          lives_in_vhost(subject.kind) ? std::nullopt : std::optional(subject));
}

}  // namespace rabbitmq_graph
