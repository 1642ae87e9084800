#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "rabbitmq_graph/flow/affected.hpp"
#include "rabbitmq_graph/flow/graph.hpp"
#include "rabbitmq_graph/flow/selection.hpp"

namespace rabbitmq_graph {

/// Where a difference is in one of the two graphs.
struct Place {
  std::vector<std::size_t> vertices;
  std::vector<std::size_t> connections;
};

struct Difference {
  /// In the order in which reports list them.
  enum class Of { object, policy, binding, route, link, client, permission };

  Of of = Of::object;
  Change change = Change::changed;
  std::string vhost;
  std::string text;                  ///< `queue orders added`
  std::vector<std::string> details;  ///< `message-ttl: 5000 -> 9000 (policy ttl)`
  Place before;
  Place after;          ///< A policy's vertices are those that it applies to.
  std::string warning;  ///< What applying it destroys, as a whole sentence. Mostly empty.
};

/// A graph, and which of its vertices the user asked about.
struct Compared {
  const Graph& graph;
  Selection selection;
};

struct Diff {
  std::vector<Difference> differences;
  std::vector<std::string> uncompared;  ///< What only one side, or neither, shows: `consumers`...
  std::vector<Affected> affected;
  bool several_vhosts = false;
};

/// Something counts as added or removed only where the side that lacks it would have shown it.
Diff diff_topologies(const Compared& before, const Compared& after);

/// "Not compared: consumers."
std::string caveat_of(const Diff& diff);

}  // namespace rabbitmq_graph
