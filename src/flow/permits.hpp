#pragma once

#include <map>
#include <string>
#include <vector>

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/support/pattern_set.hpp"

namespace rabbitmq_graph {

/// Who the permissions let write to an exchange, or read a queue, by its name. A pattern that takes any name
/// says nothing of who does, and is left out.
class Permits {
 public:
  /// `right` is `write` or `read`.
  Permits(const Topology& topology, std::string Permission::*right);

  /// Each account goes by its application, if it is known to have just one.
  std::vector<std::string> holders(const Ref& object) const;

 private:
  struct Grants {
    std::vector<std::string> holders;
    PatternSet patterns;
  };

  std::map<std::string, Grants> by_vhost_;
};

}  // namespace rabbitmq_graph
