#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "rabbitmq_graph/sources/source_options.hpp"

namespace rabbitmq_graph {

struct SourceArguments {
  SourceOptions source;
  std::string save_topology;
};

/// `--url` and the TLS and timeout options.
std::vector<Option> broker_options(SourceOptions& source);

/// All of SOURCE, and `--vhost`.
std::vector<Option> source_options(SourceArguments& arguments);

}  // namespace rabbitmq_graph
