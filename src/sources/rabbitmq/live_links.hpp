#pragma once

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/sources/rabbitmq/management_api.hpp"

namespace rabbitmq_graph {

/// Reads a live broker's shovels and federation upstreams into a topology.
class LiveLinks {
 public:
  LiveLinks(ManagementApi& api, Topology& topology) : api_(api), topology_(topology) {}

  /// The requests are answered in the API's `wait`.
  void request();

  /// Without them, only the links that are running are known.
  bool sees_parameters() const { return sees_parameters_; }

 private:
  void request_own_ports();

  ManagementApi& api_;
  Topology& topology_;
  bool sees_parameters_ = true;
  bool ports_requested_ = false;
};

}  // namespace rabbitmq_graph
