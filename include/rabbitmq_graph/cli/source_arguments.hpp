#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rabbitmq_graph/cli/command.hpp"
#include "rabbitmq_graph/io/files.hpp"
#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/sources/source_options.hpp"

namespace rabbitmq_graph {

struct SourceArguments {
  SourceOptions source;
  std::string save_topology;

  /// Those that are read or saved.
  std::vector<std::string> files() const;
};

/// `--url` and the TLS and timeout options.
std::vector<Option> broker_options(SourceOptions& source);

/// All of SOURCE, and `--vhost`.
std::vector<Option> source_options(SourceArguments& arguments);

/// A topology, and its snapshot if `--save-topology` asked for one.
struct LoadedSource {
  Topology topology;
  std::optional<StagedFile> snapshot;

  /// Puts the snapshot in place. Call it last, so that a run that fails replaces nothing.
  void commit();
};

/// Loads the source, and says on stderr what could not be seen.
LoadedSource load_source(const SourceArguments& arguments);

/// Throws Error, naming the nodes, if a cluster node is down. `what` is about to be overwritten.
void require_whole_cluster(const Topology& topology, const std::string& what);

}  // namespace rabbitmq_graph
