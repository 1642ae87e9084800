#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "rabbitmq_graph/diff/diff.hpp"
#include "rabbitmq_graph/model/effective_settings.hpp"

namespace rabbitmq_graph {

/// One side of a diff, as the parts of the comparison see it.
struct Side {
  Side(const Compared& compared, const Graph& other, Change change);

  /// Whether this side would list an object or a link of the other's if it had it.
  bool would_show(const Vertex& vertex) const;
  bool would_show(const Link& link) const;
  bool would_show_links(ConnectionKind kind, const std::string& vhost) const;

  /// A difference for what only this side has, at that place.
  Difference only_here(Difference::Of of, const std::string& vhost, std::string text, Place place) const;

  const Graph& graph;
  const Selection& selection;
  const Topology& topology;
  const Topology& other_topology;
  Change own_change;      ///< What it means that only this side has something.
  Twins twins;            ///< Each vertex's number on the other side.
  bool has_notes;         ///< Whether a file stated components or flows.
  bool knows_publishers;  ///< Whether it lists any that outlast their connections.
};

inline bool both_know(const Side& before, const Side& after, Aspect aspect, std::string_view vhost) {
  return before.topology.knows(aspect, vhost) && after.topology.knows(aspect, vhost);
}

using Differences = std::vector<Difference>;

/// Exchanges, queues, topics and components, with the dead-letter routes and alternates that they set.
void compare_objects(const Side& before, const Side& after, Differences& differences);
/// What a plan deletes, even if it then makes the same again. Follows `compare_objects`.
void report_destroyed(const Side& before, const Side& after, Differences& differences);
/// Policies and operator policies.
void compare_policies(const Side& before, const Side& after, Differences& differences);

void compare_permissions(const Side& before, const Side& after, Differences& differences);

/// Bindings, consumers and publishers.
void compare_connections(const Side& before, const Side& after, Differences& differences);
void compare_links(const Side& before, const Side& after, Differences& differences);

/// Who gets less, or is heard less, after the change.
std::vector<Affected> affected_by(const Side& before, const Side& after);

/// The vhost of a connection with these ends.
inline const std::string& vhost_of(const Ref& from, const Ref& to) {
  return lives_in_vhost(from.kind) ? from.vhost : to.vhost;
}

/// `key: old -> new` for each value that differs.
std::vector<std::string> changed_settings(const Settings& before, const Settings& after);

/// `key: value` for each.
std::vector<std::string> listed_settings(const Settings& settings);

}  // namespace rabbitmq_graph
