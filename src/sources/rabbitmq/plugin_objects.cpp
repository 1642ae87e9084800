#include "sources/rabbitmq/plugin_objects.hpp"

#include <set>

#include "rabbitmq_graph/sources/tap_store.hpp"
#include "rabbitmq_graph/support/pattern.hpp"

namespace rabbitmq_graph {
namespace {

/// On the upstream side, a queue named after the exchange and the downstream cluster is all there is to see.
void add_downstream_links(Topology& topology) {
  std::set<Ref> drawn;
  for (const auto& link : topology.links) {
    if (link.kind == ConnectionKind::federation) drawn.insert(link.from);
  }
  for (const auto& queue : topology.queues) {
    if (!is_plugin_object(queue.name)) continue;
    static const Pattern parts(R"(^federation: (.+?) -> ([^:]+))");
    const auto found = parts.groups(queue.name);
    if (!found) continue;
    const Ref exchange{Kind::exchange, queue.vhost, (*found)[1]};
    if (!drawn.contains(exchange))
      topology.links.push_back({ConnectionKind::federation, exchange, {Kind::broker, "", (*found)[2]}});
  }
}

/// Removes the consumers that the links already stand for. Returns the queues that shovels made to read
/// exchanges.
std::set<Ref> remove_link_consumers(Topology& topology) {
  std::map<std::string, Kind> shovel_sources;
  std::set<Ref> federated;
  for (const auto& link : topology.links) {
    if (link.kind == ConnectionKind::shovel)
      shovel_sources.emplace("Shovel " + link.name,
                             link.settings.contains("src-queue") ? Kind::queue : Kind::exchange);
    if (link.kind == ConnectionKind::federation) federated.insert(link.from);
  }
  std::set<Ref> own_queues;
  std::erase_if(topology.consumers, [&](const Consumer& consumer) {
    const std::string& name = consumer.application.name;
    const auto shovel = shovel_sources.find(name);
    if (shovel != shovel_sources.end() && shovel->second == Kind::exchange)
      own_queues.insert(consumer.source);
    return shovel != shovel_sources.end() || is_plugin_object(consumer.source.name) ||
           (name.starts_with("federation-link-") && federated.contains(consumer.source));
  });
  return own_queues;
}

}  // namespace

bool is_plugin_object(std::string_view name) {
  return (name.starts_with("federation: ") && name.find(" -> ") != std::string_view::npos) ||
         name.starts_with(tap_name_prefix);
}

void remove_plugin_objects(Topology& topology) {
  add_downstream_links(topology);
  const std::set<Ref> shovel_queues = remove_link_consumers(topology);
  const auto hidden = [&](Kind kind, const std::string& vhost, const std::string& name) {
    return is_plugin_object(name) || (!shovel_queues.empty() && shovel_queues.contains({kind, vhost, name}));
  };
  std::erase_if(topology.queues,
                [&](const Queue& queue) { return hidden(Kind::queue, queue.vhost, queue.name); });
  std::erase_if(topology.exchanges, [](const Exchange& exchange) { return is_plugin_object(exchange.name); });
  std::erase_if(topology.bindings, [&](const Binding& binding) {
    return is_plugin_object(binding.source) ||
           hidden(binding.destination_kind, binding.vhost, binding.destination);
  });
  std::erase_if(topology.publishers,
                [&](const Publisher& publisher) { return is_plugin_object(publisher.target.name); });
  topology.normalise();
}

}  // namespace rabbitmq_graph
