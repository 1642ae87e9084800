#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

// What RabbitMQ accepts as a queue's argument and as a policy's key. Each refusal is in words that read on
// from the object's name, and is empty if the broker takes it.

std::string argument_refusal(std::string_view argument, const Value& value, std::string_view queue_type,
                             BrokerVersion version);

std::string policy_key_refusal(std::string_view key, const Value& value, bool by_operator,
                               BrokerVersion version);

/// Every queue argument that some version knows, with its `x-`.
const std::vector<std::string>& queue_arguments();

/// The first version that heeds a queue argument.
BrokerVersion first_version_with(std::string_view argument);

/// Nothing for null, a string or a fraction.
std::optional<std::int64_t> whole_number(const Value* value);

}  // namespace rabbitmq_graph
