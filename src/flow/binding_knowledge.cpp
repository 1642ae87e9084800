#include "rabbitmq_graph/flow/binding_knowledge.hpp"

#include <algorithm>

namespace rabbitmq_graph {

BindingKnowledge::BindingKnowledge(const Topology& topology) : topology_(&topology) {
  for (const Queue& queue : topology.queues) {
    if (queue.down) with_down_queue_.push_back(queue.vhost);
  }
}

bool BindingKnowledge::is_complete(const std::string& vhost) const {
  return topology_->knows(Aspect::objects, vhost) && topology_->knows(Aspect::exchanges, vhost) &&
         !std::binary_search(with_down_queue_.begin(), with_down_queue_.end(), vhost);
}

}  // namespace rabbitmq_graph
