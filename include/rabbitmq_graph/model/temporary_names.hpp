#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// The pattern of a generated queue or exchange name (`amq.gen-*`); nothing for an ordinary name. An id in
/// the name of an object that is not `short_lived` may be a tenant's, and counts only in a known library's
/// form.
std::optional<std::string> temporary_pattern(std::string_view name, bool short_lived);

/// Folds per-instance queues and exchanges to one for each pattern and owner, as in `amq.gen-* (dashboard)`,
/// so that restarts and scaling change nothing; likewise a super stream's partitions. Takes and leaves a
/// normalised topology.
void fold_temporary_names(Topology& topology);

/// Removes the exclusive and per-instance queues that have a consumer on neither side. Whether one of them
/// exists is a matter of the moment, and no difference.
void forget_idle_instances(Topology& before, Topology& after);

}  // namespace rabbitmq_graph
