#pragma once

#include <string>
#include <string_view>

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/parse/document.hpp"

namespace rabbitmq_graph {

/// The key that marks a snapshot. Its value is the format's version.
inline constexpr std::string_view snapshot_key = "rabbitmq_graph_snapshot";
inline constexpr int snapshot_version = 2;

/// Sorted, one object a line, and without what changes from one moment to the next.
std::string write_snapshot(const Topology& topology);

Topology read_snapshot(const Document& document);

}  // namespace rabbitmq_graph
