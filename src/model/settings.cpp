#include "rabbitmq_graph/model/settings.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace rabbitmq_graph {
namespace {

/// Of two values for one of these, the stricter holds.
bool is_limit(std::string_view key) {
  constexpr auto limits =
      std::to_array<std::string_view>({"message-ttl", "expires", "max-length", "max-length-bytes",
                                       "max-in-memory-length", "max-in-memory-bytes", "delivery-limit"});
  return std::ranges::count(limits, key) > 0;
}

bool is_stricter(const Value& a, const Value& b) {
  // A negative delivery limit is no limit, and as an unsigned number it is larger than any.
  const auto number = [](const Value& value) {
    std::int64_t result = -1;
    std::from_chars(value.text.data(), value.text.data() + value.text.size(), result);
    return static_cast<std::uint64_t>(result);
  };
  return number(a) < number(b);
}

QueueSetting given_by(const Policy* policy, std::string_view key, bool by_operator) {
  const Value* value = policy == nullptr ? nullptr : find_value(policy->definition, key);
  return value == nullptr ? QueueSetting{} : QueueSetting{value, policy, by_operator};
}

/// The broker first makes one definition of the two policies.
QueueSetting given_by_policies(const Topology& topology, const Queue& queue, std::string_view key) {
  const QueueSetting own = given_by(topology.find_policy(queue.vhost, queue.policy), key, false);
  const QueueSetting cap =
      given_by(topology.find_operator_policy(queue.vhost, queue.operator_policy), key, true);
  if (own.value == nullptr || cap.value == nullptr) return own.value == nullptr ? cap : own;
  if (key == "target-group-size") return is_stricter(*own.value, *cap.value) ? cap : own;
  return is_limit(key) && !is_stricter(*cap.value, *own.value) ? own : cap;
}

/// Whether a policy beats an argument whatever their values. Each queue type has its own table.
bool policy_comes_first(const Queue& queue, std::string_view key, BrokerVersion version) {
  if (queue.type == "stream") return version >= BrokerVersion{3, 11} || !is_limit(key);
  return queue.type == "quorum" &&
         (key == "overflow" || (key == "expires" && version < BrokerVersion{3, 13}));
}

}  // namespace

QueueSetting setting_in_effect(const Topology& topology, const Queue& queue, std::string_view key) {
  const QueueSetting policy = given_by_policies(topology, queue, key);
  const Value* argument =
      queue.arguments.empty() ? nullptr : find_value(queue.arguments, "x-" + std::string(key));
  if (argument == nullptr) return policy;
  const bool policy_wins =
      policy.value != nullptr &&
      (policy_comes_first(queue, key, topology.broker_version.value_or(assumed_broker_version)) ||
       (is_limit(key) && is_stricter(*policy.value, *argument)));
  return policy_wins ? policy : QueueSetting{argument};
}

const Value* queue_setting(const Topology& topology, const Queue& queue, std::string_view key) {
  return setting_in_effect(topology, queue, key).value;
}

std::optional<DeadLetterRoute> dead_letter_route(const Topology& topology, const Queue& queue) {
  const Value* exchange = queue_setting(topology, queue, "dead-letter-exchange");
  if (exchange == nullptr || queue.type == "stream") return std::nullopt;
  const Value* key = queue_setting(topology, queue, "dead-letter-routing-key");
  return DeadLetterRoute{exchange->text, key == nullptr ? std::nullopt : std::optional(key->text)};
}

std::optional<std::string> alternate_exchange(const Topology& topology, const Exchange& exchange) {
  const Value* name = find_value(exchange.arguments, "alternate-exchange");
  const Policy* policy = topology.find_policy(exchange.vhost, exchange.policy);
  if (name == nullptr && policy != nullptr) name = find_value(policy->definition, "alternate-exchange");
  if (name == nullptr || name->text.empty()) return std::nullopt;
  return name->text;
}

std::string_view routing_type(const Exchange& exchange) {
  const Value* delayed =
      exchange.type == "x-delayed-message" ? find_value(exchange.arguments, "x-delayed-type") : nullptr;
  return delayed == nullptr ? exchange.type : delayed->text;
}

std::string type_in_words(const Exchange& exchange) {
  const std::string_view type = routing_type(exchange);
  return (type == exchange.type ? "" : "delayed ") + std::string(type);
}

}  // namespace rabbitmq_graph
