#pragma once

#include <functional>

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/sources/source_options.hpp"

namespace rabbitmq_graph {

/// Whether the caller is about to take a consumer for absent.
using MissesConsumer = std::function<bool(const Topology&)>;

/// Discovers or reads the source, merges the `with` files, resolves, and narrows the result to the chosen
/// vhosts. RabbitMQ lists a consumer seconds after it subscribes, so one that is missed is looked for again.
Topology load_topology(const SourceOptions& options, const MissesConsumer& misses_consumer = {});

/// Opens `read_topology`, for these options and their copies. Says whether it is a plan, which has both sides
/// of a diff.
bool open_as_plan(SourceOptions& options);

}  // namespace rabbitmq_graph
