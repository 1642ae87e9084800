#include "rabbitmq_graph/model/settings.hpp"

#include <algorithm>

#include "rabbitmq_graph/error.hpp"

namespace rabbitmq_graph {
namespace {

template <typename Object>
const Value* setting(const Topology& topology, const Object& object, std::string_view argument,
                     std::string_view policy_key) {
  if (const Value* value = find_value(object.arguments, argument)) return value;
  const Policy* policy = topology.find_policy(object.vhost, object.policy);
  return policy == nullptr ? nullptr : find_value(policy->definition, policy_key);
}

}  // namespace

const Value* queue_setting(const Topology& topology, const Queue& queue, std::string_view key) {
  if (queue.arguments.empty() && queue.policy.empty()) return nullptr;
  return setting(topology, queue, "x-" + std::string(key), key);
}

std::optional<DeadLetterRoute> dead_letter_route(const Topology& topology, const Queue& queue) {
  const Value* exchange = queue_setting(topology, queue, "dead-letter-exchange");
  if (exchange == nullptr || queue.type == "stream") return std::nullopt;
  const Value* key = queue_setting(topology, queue, "dead-letter-routing-key");
  return DeadLetterRoute{exchange->text, key == nullptr ? std::nullopt : std::optional(key->text)};
}

std::optional<std::string> alternate_exchange(const Topology& topology, const Exchange& exchange) {
  const Value* name = setting(topology, exchange, "alternate-exchange", "alternate-exchange");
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

PolicyMatcher::PolicyMatcher(const Topology& topology) {
  for (const auto& policy : topology.policies) by_vhost_[policy.vhost].policies.push_back(&policy);
  for (auto& [vhost, entries] : by_vhost_) {
    std::ranges::stable_sort(entries.policies, std::greater(), &Policy::priority);
    for (const Policy* policy : entries.policies) {
      try {
        entries.patterns.add(Pattern(policy->pattern));
      } catch (const Error& error) {
        throw Error("policy \"{}\": {}", policy->name, error.what());
      }
    }
  }
}

std::vector<const Policy*> PolicyMatcher::candidates(const Exchange& exchange) const {
  return best(exchange.vhost, exchange.name, "exchanges", "exchanges");
}

std::vector<const Policy*> PolicyMatcher::candidates(const Queue& queue) const {
  const std::string subtype =
      queue.type == "stream" ? "streams" : (queue.type.empty() ? "classic" : queue.type) + "_queues";
  return best(queue.vhost, queue.name, "queues", subtype);
}

std::vector<const Policy*> PolicyMatcher::best(std::string_view vhost, std::string_view name,
                                               std::string_view family, std::string_view subtype) const {
  std::vector<const Policy*> winners;
  const auto entries = by_vhost_.find(vhost);
  if (entries == by_vhost_.end()) return winners;
  const auto& [policies, patterns] = entries->second;
  for (const std::size_t number : patterns.candidates(name)) {
    const Policy* policy = policies[number];
    if (!winners.empty() && policy->priority < winners.front()->priority) break;
    const bool applies =
        policy->apply_to == "all" || policy->apply_to == family || policy->apply_to == subtype;
    if (applies && patterns[number].matches(name)) winners.push_back(policy);
  }
  return winners;
}

}  // namespace rabbitmq_graph
