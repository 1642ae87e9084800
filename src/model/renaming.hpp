#pragma once

#include <map>
#include <set>
#include <string>

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// New names for queues and exchanges.
using NewNames = std::map<Ref, std::string>;

/// Renames the objects and all that refers to them, and normalises. Objects that get one name become one.
void rename_objects(Topology& topology, const NewNames& names);

/// Removes the queues with their bindings, consumers and figures.
void remove_queues(Topology& topology, const std::set<Ref>& queues);

/// The one name, such as `clicks-*`, for the partitions of each super stream.
NewNames super_stream_partitions(const std::vector<Binding>& bindings);

}  // namespace rabbitmq_graph
