#include "rabbitmq_graph/model/resolve.hpp"

#include "model/links.hpp"
#include "model/plugin_objects.hpp"
#include "rabbitmq_graph/model/policies.hpp"
#include "rabbitmq_graph/model/temporary_names.hpp"

namespace rabbitmq_graph {
namespace {

void apply_default_queue_types(Topology& topology) {
  for (Queue& queue : topology.queues) {
    const auto type = topology.default_queue_types.find(queue.vhost);
    // The replicated types take only queues that last.
    if (queue.type.empty() && queue.durable && !queue.auto_delete &&
        type != topology.default_queue_types.end())
      queue.type = type->second;
  }
}

/// `rabbitmqctl` exports the bindings of exclusive queues, but not the queues.
void drop_bindings_of_unlisted_instances(Topology& topology) {
  std::erase_if(topology.bindings, [&](const Binding& binding) {
    return binding.destination_kind == Kind::queue &&
           topology.find_queue(binding.vhost, binding.destination) == nullptr &&
           !topology.knows(Aspect::exclusive_queues, binding.vhost) &&
           temporary_pattern(binding.destination, true);
  });
}

}  // namespace

// Each step needs the one before it: a policy depends on the queue's type, federation on the policy, and a
// shovel's own queue can be told only by the name that folding takes away.
void resolve(Topology& topology) {
  if (topology.resolved == Resolved::all) return;
  if (topology.resolved == Resolved::nothing) {
    declare_shovel_queues(topology);
    apply_default_queue_types(topology);
    apply_policies(topology);
    drop_bindings_of_unlisted_instances(topology);
  }
  // RabbitMQ 3 names a queue's operator policy only among its statistics.
  apply_operator_policies(topology);
  add_plugin_links(topology);
  remove_plugin_objects(topology);
  fold_temporary_names(topology);
  topology.resolved = Resolved::all;
}

}  // namespace rabbitmq_graph
