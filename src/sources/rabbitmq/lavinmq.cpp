#include "sources/rabbitmq/lavinmq.hpp"

#include <set>

namespace rabbitmq_graph {

void translate_lavinmq(Topology& topology) {
  // A delayed exchange keeps its messages in a queue of its own, which is no destination.
  std::erase_if(topology.queues, [](const Queue& queue) {
    return queue.name.starts_with("amq.delayed-") || queue.name.starts_with("amq.delayed.");
  });
  // Every vhost has this exchange, whether or not anyone speaks MQTT.
  std::set<std::string> with_mqtt;
  for (const Binding& binding : topology.bindings) {
    if (binding.source == "mqtt.default") with_mqtt.insert(binding.vhost);
  }
  std::erase_if(topology.exchanges, [&](const Exchange& exchange) {
    return exchange.name == "mqtt.default" && !with_mqtt.contains(exchange.vhost);
  });
  for (Exchange& exchange : topology.exchanges) {
    if (auto argument = exchange.arguments.extract("x-alternate-exchange"))
      exchange.arguments["alternate-exchange"] = argument.mapped();
  }
}

}  // namespace rabbitmq_graph
