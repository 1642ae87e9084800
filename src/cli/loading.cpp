#include "cli/loading.hpp"

#include "cli/until_exit.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/sources/load.hpp"
#include "rabbitmq_graph/sources/snapshot.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/views/view.hpp"

namespace rabbitmq_graph {

void LoadedSource::commit() {
  if (snapshot) snapshot->commit();
}

LoadedSource load_source(const SourceArguments& arguments) {
  if (arguments.save_topology == "-") throw Error("--save-topology needs a file: stdout is for the result");
  LoadedSource loaded{until_exit<Topology>(load_topology(arguments.source))};
  if (!arguments.save_topology.empty()) {
    require_whole_cluster(loaded.topology, arguments.save_topology);
    loaded.snapshot.emplace(arguments.save_topology, write_snapshot(loaded.topology), FileRole::snapshot);
  }
  if (const auto notes = unseen_notes(loaded.topology); !notes.empty()) notice(join(notes, "; "));
  return loaded;
}

void require_whole_cluster(const Topology& topology, const std::string& what) {
  if (topology.down_nodes.empty()) return;
  throw Error(
      "{} was not written: node {} is down, so its queues' bindings are unknown; start the node, or remove "
      "it from the cluster",
      what, join(topology.down_nodes, " and "));
}

}  // namespace rabbitmq_graph
