#pragma once

#include <string>
#include <vector>

#include "sources/declared/files.hpp"

namespace rabbitmq_graph {

/// One instance of a resource of the RabbitMQ provider.
struct TerraformResource {
  std::string type;
  std::string address;
  const Json* attributes = nullptr;
  FilePlace place;
  const Json* unknown =
      nullptr;  ///< A plan's `after_unknown`: the same tree, with `true` for what is not known yet.
};

/// What the provider makes of them, in those vhosts and any others. Only attributes that hold no secret are
/// copied. `default_queue_types` has exactly the vhosts that are resources themselves.
Topology topology_of_resources(const std::vector<TerraformResource>& resources,
                               std::vector<std::string> vhosts = {});

}  // namespace rabbitmq_graph
