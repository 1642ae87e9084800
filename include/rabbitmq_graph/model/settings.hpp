#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// A queue's setting in effect, by its policy key (`message-ttl`), and what gives it.
struct QueueSetting {
  const Value* value = nullptr;    ///< Null if nothing sets it.
  const Policy* policy = nullptr;  ///< Null for an argument.
  bool by_operator = false;        ///< `policy` is an operator policy.
};

/// Settles between the `x-` argument, the policy and the operator policy, by the broker's rule for that key.
QueueSetting setting_in_effect(const Topology& topology, const Queue& queue, std::string_view key);

/// Only the value; null if nothing sets it.
const Value* queue_setting(const Topology& topology, const Queue& queue, std::string_view key);

struct DeadLetterRoute {
  std::string exchange;  ///< Empty for the default exchange.
  std::optional<std::string> routing_key;
  auto operator<=>(const DeadLetterRoute&) const = default;
};

/// The exchange may come from an argument and the key from a policy. Streams never dead-letter.
std::optional<DeadLetterRoute> dead_letter_route(const Topology& topology, const Queue& queue);

/// The argument beats the policy, even when it is empty, which turns the alternate exchange off.
std::optional<std::string> alternate_exchange(const Topology& topology, const Exchange& exchange);

/// The type by which an exchange routes: a delayed-message exchange's is its `x-delayed-type`.
std::string_view routing_type(const Exchange& exchange);

/// `topic`, or `delayed topic`; empty if the source does not say.
std::string type_in_words(const Exchange& exchange);

}  // namespace rabbitmq_graph
