#pragma once

#include <map>
#include <string>

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// New names by old ones.
using VhostNames = std::map<std::string, std::string>;

/// Renames vhosts of a diff's old side. What it had under a new name is left out, and so is what the new side
/// has under an old one, since one broker often has both. Throws Error, with a suggestion, for a vhost that
/// its side lacks.
void map_vhosts(Topology& before, const Topology& after, const VhostNames& names);

}  // namespace rabbitmq_graph
