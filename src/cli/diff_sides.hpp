#pragma once

#include <string>
#include <vector>

#include "cli/loading.hpp"
#include "rabbitmq_graph/diff/diff.hpp"
#include "rabbitmq_graph/model/vhost_mapping.hpp"

namespace rabbitmq_graph {

/// The two topologies of a diff, made comparable.
struct DiffSides {
  Topology before;
  LoadedSource after;
  std::string before_name;
  std::string after_name;
  std::vector<std::string> uncompared;
  bool has_unknown_names = false;

  /// Adds to the diff what only the loading knows.
  void qualify(Diff& diff) const;
};

/// A plan with no other source is both sides.
DiffSides load_sides(const std::string& old_path, SourceArguments new_source, const VhostNames& names);

/// Takes one `--map-vhost`.
void add_vhost_name(VhostNames& names, const std::string& old_and_new);

}  // namespace rabbitmq_graph
