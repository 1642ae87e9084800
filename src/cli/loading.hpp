#pragma once

#include <optional>
#include <string>

#include "cli/source_arguments.hpp"
#include "rabbitmq_graph/io/files.hpp"
#include "rabbitmq_graph/sources/load.hpp"

namespace rabbitmq_graph {

/// A topology, and its snapshot if `--save-topology` asked for one.
struct LoadedSource {
  Topology topology;
  std::optional<StagedFile> snapshot;

  /// Puts the snapshot in place. Call it last, so that a run that fails replaces nothing.
  void commit();
};

/// Loads the source, and says on stderr what could not be seen. A consumer that the command or the snapshot
/// being replaced would miss is looked for twice.
LoadedSource load_source(const SourceArguments& arguments, const MissesConsumer& command_misses = {});

/// Throws Error, naming the nodes, if a cluster node is down. `what` is about to be overwritten.
void require_whole_cluster(const Topology& topology, const std::string& what);

/// Throws Error for a file that was saved by an account that could see no vhost.
void require_some_vhost(const Topology& topology, const std::string& path);

/// Throws Error if `topology` cannot tell what became of a vhost of `earlier`, which was read from `path`.
void require_vhosts_of(const Topology& earlier, const std::string& path, const Topology& topology);

/// Whether a consumer of `earlier` is gone, and the broker's lag could be the cause.
bool misses_consumer_of(const Topology& earlier, const Topology& topology);

}  // namespace rabbitmq_graph
