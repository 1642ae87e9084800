#include "sources/wishbone/amqp.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

/// One module's end at a broker. Whatever is computed is absent.
struct Endpoint {
  const WishboneModule* module;
  Ref node;
  bool is_input;
  std::optional<std::string> vhost;
  std::optional<std::string> exchange;
  std::optional<std::string> queue;
  std::optional<std::string> routing_key;

  /// An output publishes to its exchange; only through the default one does its key name a queue.
  std::optional<Ref> object() const {
    if (!vhost) return std::nullopt;
    if (is_input) return queue ? std::optional(Ref{Kind::queue, *vhost, *queue}) : std::nullopt;
    if (!exchange) return std::nullopt;
    if (!exchange->empty() || routing_key == "") return Ref{Kind::exchange, *vhost, *exchange};
    return routing_key ? std::optional(Ref{Kind::queue, *vhost, *routing_key}) : std::nullopt;
  }

  Link link_with(const Ref& other, std::string label) const {
    if (is_input) return {ConnectionKind::consumes, other, node, std::move(label)};
    return {ConnectionKind::publishes, node, other, std::move(label)};
  }

  std::string describe_target() const {
    const auto shown = [](const std::optional<std::string>& value) {
      return value.value_or(std::string(computed_value));
    };
    std::string text = is_input         ? "queue " + shown(queue)
                       : exchange == "" ? "default exchange"
                                        : "exchange " + shown(exchange);
    if (!is_input && routing_key != "") text += ", key " + shown(routing_key);
    return vhost == "/" ? text : text + ", vhost " + shown(vhost);
  }
};

Endpoint endpoint_of(const AmqpModule& amqp) {
  const WishboneModule& module = *amqp.module;
  const bool is_input = module.category() == "input";
  return {&module,
          amqp.node,
          is_input,
          module.argument("vhost", "/"),
          module.argument("exchange", !is_input && module.is_version_3() ? "wishbone" : ""),
          module.argument("queue", is_input ? "wishbone" : ""),
          module.argument("routing_key")};
}

using Brokers = std::map<std::string, std::vector<Endpoint>>;

std::string usual_host_name(std::string_view host) {
  return host == "127.0.0.1" || host == "[::1]" || host == "::1" ? "localhost" : lower_case(host);
}

/// The modules by their broker's `host:port`. Computed hosts are one broker if they are computed alike, and
/// are named after the first module that uses them.
Brokers by_broker(const std::vector<AmqpModule>& modules) {
  Brokers brokers;
  std::map<std::string, std::string> computed_hosts;
  for (const AmqpModule& amqp : modules) {
    const std::string address = amqp.module->address("localhost", "5672");
    const std::size_t colon = address.rfind(':');
    const std::string broker =
        colon == std::string::npos
            ? computed_hosts.try_emplace(amqp.module->source_of("host"), "broker of " + amqp.node.name)
                  .first->second
            : usual_host_name(address.substr(0, colon)) + address.substr(colon);
    brokers[broker].push_back(endpoint_of(amqp));
  }
  return brokers;
}

/// Which of the pipeline's brokers the topology shows. Of several on its host, only one may have the right
/// objects.
std::optional<std::string> own_broker(const Topology& topology, const Brokers& brokers,
                                      const std::string& host) {
  if (topology.origin == Origin::activemq) return std::nullopt;
  if (brokers.size() == 1) return brokers.begin()->first;
  std::vector<std::string> candidates;
  for (const auto& broker : brokers) {
    if (broker.first.starts_with(usual_host_name(host) + ":")) candidates.push_back(broker.first);
  }
  if (candidates.size() > 1) {
    std::erase_if(candidates, [&](const std::string& candidate) {
      const std::vector<Endpoint>& endpoints = brokers.at(candidate);
      return std::none_of(endpoints.begin(), endpoints.end(), [&](const Endpoint& endpoint) {
        const auto object = endpoint.object();
        return object && topology.has(*object);
      });
    });
  }
  return candidates.size() == 1 ? std::optional(candidates.front()) : std::nullopt;
}

/// What a module declares when it connects.
void declare(Topology& topology, const Endpoint& endpoint) {
  if (!endpoint.vhost) return;
  const WishboneModule& module = *endpoint.module;
  const std::string exchange = endpoint.exchange.value_or("");
  const std::string queue = endpoint.queue.value_or("");
  if (!exchange.empty() && !module.flag("exchange_passive", false)) {
    topology.exchanges.push_back({.vhost = *endpoint.vhost,
                                  .name = exchange,
                                  .type = module.argument("exchange_type", "direct").value_or(""),
                                  .durable = module.flag("exchange_durable", false),
                                  .auto_delete = module.flag("exchange_auto_delete", true)});
  }
  if (!queue.empty() && module.flag("queue_declare", true)) {
    topology.queues.push_back({.vhost = *endpoint.vhost,
                               .name = queue,
                               .durable = module.flag("queue_durable", false),
                               .auto_delete = module.flag("queue_auto_delete", true),
                               .exclusive = module.flag("queue_exclusive", false)});
  }
  if (!exchange.empty() && !queue.empty() && endpoint.routing_key) {
    topology.bindings.push_back({*endpoint.vhost, exchange, Kind::queue, queue, *endpoint.routing_key});
  }
}

}  // namespace

void join_amqp_modules(Topology& topology, const std::vector<AmqpModule>& modules,
                       const std::string& broker_host) {
  const Brokers brokers = by_broker(modules);
  const std::optional<std::string> own = own_broker(topology, brokers, broker_host);
  // A broker's own account of its objects is never added to: what a stopped pipeline would declare is
  // missing.
  const bool is_alone = topology.origin == Origin::file;

  for (const auto& [broker, endpoints] : brokers) {
    for (const Endpoint& endpoint : endpoints) {
      if (broker == own && is_alone) declare(topology, endpoint);
      if (const auto object = endpoint.object(); object && broker == own) {
        const bool has_key = !endpoint.is_input && object->kind == Kind::exchange;
        topology.links.push_back(
            endpoint.link_with(*object, has_key ? endpoint.routing_key.value_or("") : ""));
      } else {
        const Ref remote{Kind::broker, "", broker};
        topology.components.push_back({remote});
        topology.links.push_back(endpoint.link_with(remote, endpoint.describe_target()));
      }
    }
  }
}

}  // namespace rabbitmq_graph
