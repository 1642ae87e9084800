#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// Whether every binding of a vhost is listed, those of exclusive queues aside.
class BindingKnowledge {
 public:
  explicit BindingKnowledge(const Topology& topology);
  bool is_complete(const std::string& vhost) const;

 private:
  const Topology* topology_;
  std::vector<std::string> with_down_queue_;
};

}  // namespace rabbitmq_graph
