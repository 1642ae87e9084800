#pragma once

#include <memory>
#include <string>
#include <vector>

#include "rabbitmq_graph/io/http.hpp"

namespace rabbitmq_graph {

class InputFile;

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
  std::string cluster;       ///< Chooses among the clusters that manifests are for.
  bool before_plan = false;  ///< Reads a plan as what it starts from.
  std::shared_ptr<const InputFile>
      opened;  ///< `read_topology`, if that has been opened. A pipe can be only once.
};

}  // namespace rabbitmq_graph
