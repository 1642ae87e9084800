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

/// The source with a file that the argument `name` gives in place of `--read-topology`, unless `path` is
/// empty.
SourceArguments with_file(SourceArguments source, std::string_view name, const std::string& path);

/// `--url` and the TLS and timeout options.
std::vector<Option> broker_options(SourceOptions& source);

/// All of SOURCE, and `--vhost`.
std::vector<Option> source_options(SourceArguments& arguments);

}  // namespace rabbitmq_graph
