#include "cli/loading.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/model/application_names.hpp"
#include "rabbitmq_graph/sources/snapshot.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/views/view.hpp"

namespace rabbitmq_graph {
namespace {

/// Empty unless there is a snapshot at the path. One that no longer reads, as after a merge conflict, is best
/// replaced.
Topology snapshot_at(const std::string& path) try {
  if (!std::filesystem::is_regular_file(path)) return {};
  return read_snapshot({path, read_file(path, FileRole::snapshot)});
} catch (const std::runtime_error&) {
  return {};
}

/// RabbitMQ cannot tell its senders again, and the snapshot may be the only record of a tap. ActiveMQ lists
/// producers itself, and theirs may simply have gone.
void require_senders_of(const Topology& earlier, const std::string& path, const Topology& topology) {
  const auto was_tapped = [&](const Publisher& publisher) {
    return !publisher.transient && std::ranges::binary_search(topology.vhosts, publisher.target.vhost);
  };
  if (std::ranges::none_of(earlier.publishers, was_tapped) ||
      std::ranges::any_of(topology.publishers, was_tapped))
    return;
  throw Error(
      "{} has senders from a tap, which saving would erase; give the tap's store to --with, or delete {} "
      "first",
      path, path);
}

}  // namespace

void LoadedSource::commit() {
  if (snapshot) snapshot->commit();
}

LoadedSource load_source(const SourceArguments& arguments, const MissesConsumer& command_misses) {
  if (arguments.save_topology == "-") throw Error("--save-topology needs a file: stdout is for the result");
  // Read after the inputs, so that one of them is not mistaken for a snapshot that may be replaced.
  std::optional<Topology> old_snapshot;
  const auto replaced = [&]() -> const Topology& {
    return old_snapshot ? *old_snapshot : old_snapshot.emplace(snapshot_at(arguments.save_topology));
  };
  LoadedSource loaded{load_topology(arguments.source, [&](const Topology& topology) {
    return misses_consumer_of(replaced(), topology) || (command_misses && command_misses(topology));
  })};
  require_some_vhost(loaded.topology, arguments.source.read_topology);
  if (!arguments.save_topology.empty()) {
    require_whole_cluster(loaded.topology, arguments.save_topology);
    if (arguments.source.vhosts.empty() && loaded.topology.origin == Origin::rabbitmq)
      require_vhosts_of(replaced(), arguments.save_topology, loaded.topology);
    if (arguments.source.read_topology.empty() && loaded.topology.origin == Origin::rabbitmq)
      require_senders_of(replaced(), arguments.save_topology, loaded.topology);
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

void require_some_vhost(const Topology& topology, const std::string& path) {
  const auto is_closed_vhost = [](const Unseen& gap) {
    return gap.aspect == Aspect::vhosts && !gap.reason.empty();
  };
  if (topology.vhosts.empty() && std::ranges::any_of(topology.unseen, is_closed_vhost))
    throw Error("{} was saved by an account that could read no vhost; give it a permission, and save again",
                path);
}

void require_vhosts_of(const Topology& earlier, const std::string& path, const Topology& topology) {
  for (const std::string& vhost : earlier.vhosts) {
    if (topology.knows(Aspect::vhosts, vhost)) continue;
    throw Error(
        "{} has vhost \"{}\", which this source cannot see; {}name the vhosts that you mean with --vhost",
        path, vhost,
        topology.origin == Origin::rabbitmq ? "give the account a permission there, even an empty one, or "
                                            : "");
  }
}

bool misses_consumer_of(const Topology& earlier, const Topology& topology) {
  std::set<std::pair<Ref, std::string>> present;
  const auto key = [](const Consumer& consumer) {
    return std::pair(consumer.source, is_guess(consumer.application) ? "" : consumer.application.name);
  };
  if (!earlier.consumers.empty())
    std::ranges::transform(topology.consumers, std::inserter(present, present.end()), key);
  return std::ranges::any_of(earlier.consumers, [&](const Consumer& consumer) {
    const Ref& source = consumer.source;
    const Queue* queue = earlier.find_queue(source.vhost, source.name);
    // Without its consumer, a per-instance queue has another name.
    const bool may_be_there = topology.has(source) || (queue != nullptr && queue->temporary);
    return may_be_there && topology.knows(Aspect::consumers, source.vhost) &&
           !present.contains(key(consumer));
  });
}

}  // namespace rabbitmq_graph
