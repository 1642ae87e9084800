#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// Adds `more` to `base`, whose objects win where both have one. An aspect of a vhost stays unseen only if
/// neither side knows it. Both are normalised, and so is the result.
void merge(Topology& base, Topology more);

/// Keeps those vhosts, and what reaches into them. Throws Error, with a suggestion, for one that is not
/// there.
void narrow_to_vhosts(Topology& topology, const std::vector<std::string>& vhosts);

/// The error for a vhost that is not among `known`.
[[noreturn]] void fail_unknown_vhost(const std::string& vhost, const std::vector<std::string>& known);

}  // namespace rabbitmq_graph
