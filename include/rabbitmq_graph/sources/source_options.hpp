#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/io/http.hpp"

namespace rabbitmq_graph {

/// Where a topology comes from: the SOURCE options of every command.
struct SourceOptions {
  std::string url;  ///< Empty for RABBITMQ_API_URI or the default.
  std::string activemq_url;
  TransportOptions transport;
  std::string read_topology;
  std::vector<std::string> with;
  std::vector<std::string> vhosts;  ///< Empty for all.
  bool stats = false;
  bool no_wait = false;
};

}  // namespace rabbitmq_graph
