#include "rabbitmq_graph/model/library_bindings.hpp"

namespace rabbitmq_graph {
namespace {

/// Remote control, events, and an exchange named after the queue, which tasks bypass.
bool is_celerys(const Binding& binding) {
  return binding.source == "celery.pidbox" || binding.source == "celeryev" ||
         (binding.source == "celery" && binding.destination == "celery");
}

/// Beside its topic's queue, a server has one for broadcasts and one for calls to `TOPIC.HOST` alone.
bool is_oslos(const Topology& topology, const Binding& binding) {
  const std::string& queue = binding.destination;
  if (binding.source.ends_with("_fanout")) return queue.starts_with(binding.source + "_*");
  const std::string topic = queue.substr(0, queue.find('.'));
  return binding.routing_key == queue && topic != queue &&
         topology.find_exchange(binding.vhost, topic + "_fanout") != nullptr;
}

}  // namespace

bool is_made_in_any_case(const Topology& topology, const Binding& binding) {
  // A super stream's publishers only read its bindings, and then send straight to the partitions.
  return binding.arguments.contains("x-stream-partition-order") || is_celerys(binding) ||
         is_oslos(topology, binding);
}

}  // namespace rabbitmq_graph
