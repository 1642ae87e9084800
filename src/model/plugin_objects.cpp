#include "model/plugin_objects.hpp"

#include <algorithm>
#include <set>

#include "rabbitmq_graph/model/application_names.hpp"
#include "rabbitmq_graph/model/resolve.hpp"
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

/// Whether an application is the shovel itself. A tap store may have the name without its last digits.
bool is_shovel(const Application& application, const Link& link) {
  constexpr std::string_view prefix = "Shovel ";
  // Over AMQP 1.0 it tells only its node.
  if (application.name.starts_with("Shovel on ") &&
      (link.settings.contains("src-address") || link.settings.contains("dest-address")))
    return true;
  return application.name.starts_with(prefix) &&
         link.name.starts_with(application.name.substr(prefix.size()));
}

/// The shovels at each object. A name alone tells nothing: it is unique only in its vhost, and a shovel on
/// another broker may have it too.
std::multimap<Ref, const Link*> shovels_by(const Topology& topology, Ref Link::*end) {
  std::multimap<Ref, const Link*> shovels;
  for (const Link& link : topology.links) {
    if (link.kind == ConnectionKind::shovel) shovels.emplace(link.*end, &link);
  }
  return shovels;
}

template <typename Test>
bool any_at(const std::multimap<Ref, const Link*>& shovels, const Ref& object, Test test) {
  const auto [first, last] = shovels.equal_range(object);
  return std::any_of(first, last, [&](const auto& entry) { return test(*entry.second); });
}

/// The broker names the queue through which a shovel reads an exchange. Gives each such queue's exchange.
std::map<Ref, Ref> exchanges_of_server_named_queues(const Topology& topology) {
  std::map<Ref, Ref> exchanges;
  for (const Binding& binding : topology.bindings) {
    if (binding.destination.starts_with("amq.gen-"))
      exchanges[{Kind::queue, binding.vhost, binding.destination}] = {Kind::exchange, binding.vhost,
                                                                      binding.source};
  }
  return exchanges;
}

/// Removes the consumers that the links already stand for. Returns the queues that shovels made to read
/// exchanges.
std::set<Ref> remove_link_consumers(Topology& topology) {
  if (topology.links.empty()) return {};
  const auto shovels = shovels_by(topology, &Link::from);
  const auto exchanges = exchanges_of_server_named_queues(topology);
  std::set<Ref> federated;
  for (const auto& link : topology.links) {
    if (link.kind == ConnectionKind::federation) federated.insert(link.from);
  }
  std::set<Ref> own_queues;
  std::erase_if(topology.consumers, [&](const Consumer& consumer) {
    const auto is_it = [&](const Link& link) {
      const auto& configured = topology.link_parameters.shovels;
      const auto shovel =
          configured.find({link.settings.contains("vhost") ? link.settings.at("vhost").text : "", link.name});
      return is_shovel(consumer.application, link) ||
             (shovel != configured.end() &&
              application_in_tag(shovel->second.consumer_tag) == consumer.application.name);
    };
    const auto exchange = exchanges.find(consumer.source);
    if (exchange != exchanges.end() && any_at(shovels, exchange->second, is_it))
      own_queues.insert(consumer.source);
    return own_queues.contains(consumer.source) || any_at(shovels, consumer.source, is_it) ||
           (consumer.application.name.starts_with("federation-link-") && federated.contains(consumer.source));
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
  std::erase_if(topology.consumers,
                [](const Consumer& consumer) { return is_plugin_object(consumer.source.name); });
  topology.normalise();
}

void remove_link_publishers(Topology& topology) {
  const auto shovels = shovels_by(topology, &Link::to);
  std::erase_if(topology.publishers, [&](const Publisher& publisher) {
    const auto is_it = [&](const Link& link) { return is_shovel(publisher.application, link); };
    return is_plugin_object(publisher.target.name) || any_at(shovels, publisher.target, is_it);
  });
}

}  // namespace rabbitmq_graph
