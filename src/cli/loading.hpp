#pragma once

#include <optional>
#include <string>

#include "cli/source_arguments.hpp"
#include "rabbitmq_graph/io/files.hpp"
#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// A topology, and its snapshot if `--save-topology` asked for one.
struct LoadedSource {
  const Topology& topology;  ///< Lasts until the process ends.
  std::optional<StagedFile> snapshot;

  /// Puts the snapshot in place. Call it last, so that a run that fails replaces nothing.
  void commit();
};

/// Loads the source, and says on stderr what could not be seen.
LoadedSource load_source(const SourceArguments& arguments);

/// Throws Error, naming the nodes, if a cluster node is down. `what` is about to be overwritten.
void require_whole_cluster(const Topology& topology, const std::string& what);

}  // namespace rabbitmq_graph
