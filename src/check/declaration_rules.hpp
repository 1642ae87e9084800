#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// Why a broker does not take a declaration. Each reads on from the object's name; an empty one says nothing.
using Refusals = std::vector<std::string>;

Refusals refusals_of(const Queue& queue, BrokerVersion version);
Refusals refusals_of(const Exchange& exchange);
Refusals refusals_of(const Binding& binding, std::string_view source_type);
Refusals refusals_of(const Policy& policy, bool by_operator, BrokerVersion version);
Refusals refusals_of(const Shovel& shovel, bool is_sure_of_uris);

/// Empty if this version does without what the file left out.
std::string refusal_of(const Omission& omission, const Topology& topology, BrokerVersion version);

}  // namespace rabbitmq_graph
