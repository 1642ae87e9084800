#include "rabbitmq_graph/model/policies.hpp"

#include <algorithm>

#include "rabbitmq_graph/error.hpp"

namespace rabbitmq_graph {
namespace {

/// A key that queues of a type do not support, in the releases from `since` and before `until`.
struct UnsupportedKey {
  std::string_view type;
  std::string_view key;
  BrokerVersion since;
  BrokerVersion until{999, 0};
};

// From each queue type's `capabilities()`. The mirroring keys are left to `is_mirroring_key`.
constexpr UnsupportedKey unsupported[] = {
    {"classic", "max-age"},
    {"classic", "stream-max-segment-size-bytes"},
    {"classic", "initial-cluster-size"},
    {"classic", "delivery-limit"},
    {"classic", "dead-letter-strategy"},
    {"classic", "queue-leader-locator", {}, {4, 0}},
    {"classic", "max-in-memory-length", {3, 11}},
    {"classic", "max-in-memory-bytes", {3, 11}},
    {"classic", "target-group-size"},
    {"quorum", "max-priority"},
    {"quorum", "queue-mode"},
    {"quorum", "queue-master-locator"},
    {"quorum", "max-age"},
    {"quorum", "stream-max-segment-size-bytes"},
    {"quorum", "initial-cluster-size"},
    {"stream", "expires"},
    {"stream", "message-ttl"},
    {"stream", "dead-letter-exchange"},
    {"stream", "dead-letter-routing-key"},
    {"stream", "dead-letter-strategy"},
    {"stream", "max-length"},
    {"stream", "max-in-memory-length"},
    {"stream", "max-in-memory-bytes"},
    {"stream", "max-priority"},
    {"stream", "overflow"},
    {"stream", "queue-mode"},
    {"stream", "queue-master-locator"},
    {"stream", "delivery-limit"},
    {"stream", "target-group-size"},
};

bool is_mirroring_key(std::string_view key) { return key.starts_with("ha-") && key != "ha-sync-batch-size"; }

std::string_view type_of(const Queue& queue) {
  return queue.type.empty() ? std::string_view("classic") : queue.type;
}

}  // namespace

std::vector<std::string> unsupported_keys(const Policy& policy, const Queue& queue, BrokerVersion version) {
  const std::string_view type = type_of(queue);
  std::vector<std::string> keys;
  for (const auto& entry : policy.definition) {
    const auto forbids = [&](const UnsupportedKey& rule) {
      return rule.key == entry.first && rule.type == type && rule.since <= version && version < rule.until;
    };
    const bool replicates_itself = type == "quorum" || type == "stream";
    if (std::ranges::any_of(unsupported, forbids) || (replicates_itself && is_mirroring_key(entry.first)))
      keys.push_back(entry.first);
  }
  return keys;
}

PolicyMatcher::PolicyMatcher(const Topology& topology, const std::vector<Policy>& policies)
    : version_(topology.broker_version.value_or(assumed_broker_version)) {
  for (const auto& policy : policies) by_vhost_[policy.vhost].policies.push_back(&policy);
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

PolicyMatcher::Subject PolicyMatcher::subject_of(const Queue& queue) {
  const std::string type(type_of(queue));
  return {queue.vhost, queue.name, "queues", type == "stream" ? "streams" : type + "_queues", &queue};
}

std::vector<const Policy*> PolicyMatcher::matching(const Exchange& exchange) const {
  return find({exchange.vhost, exchange.name, "exchanges", "exchanges"}, false);
}

std::vector<const Policy*> PolicyMatcher::matching(const Queue& queue) const {
  return find(subject_of(queue), false);
}

std::vector<const Policy*> PolicyMatcher::candidates(const Exchange& exchange) const {
  return find({exchange.vhost, exchange.name, "exchanges", "exchanges"}, true);
}

std::vector<const Policy*> PolicyMatcher::candidates(const Queue& queue) const {
  return find(subject_of(queue), true);
}

std::vector<const Policy*> PolicyMatcher::find(const Subject& subject, bool only_winners) const {
  std::vector<const Policy*> found;
  const auto entries = by_vhost_.find(subject.vhost);
  if (entries == by_vhost_.end()) return found;
  const auto& [policies, patterns] = entries->second;
  for (const std::size_t number : patterns.candidates(subject.name)) {
    const Policy& policy = *policies[number];
    if (only_winners && !found.empty() && policy.priority < found.front()->priority) break;
    const bool in_scope =
        policy.apply_to == "all" || policy.apply_to == subject.family || policy.apply_to == subject.subtype;
    if (!in_scope || !patterns[number].matches(subject.name)) continue;
    if (!only_winners || subject.queue == nullptr ||
        unsupported_keys(policy, *subject.queue, version_).empty())
      found.push_back(&policy);
  }
  return found;
}

void choose_policy(const std::vector<const Policy*>& candidates, std::string& chosen) {
  if (std::ranges::count(candidates, chosen, &Policy::name) == 0)
    chosen = candidates.empty() ? "" : candidates.front()->name;
}

// A folded queue has lost the name that the patterns saw, and keeps what it has.
void apply_policies(Topology& topology) {
  const PolicyMatcher policies(topology, topology.policies);
  for (Exchange& exchange : topology.exchanges) choose_policy(policies.candidates(exchange), exchange.policy);
  for (Queue& queue : topology.queues) {
    if (!queue.temporary) choose_policy(policies.candidates(queue), queue.policy);
  }
}

void apply_operator_policies(Topology& topology) {
  const PolicyMatcher policies(topology, topology.operator_policies);
  for (Queue& queue : topology.queues) {
    if (!queue.temporary) choose_policy(policies.candidates(queue), queue.operator_policy);
  }
}

}  // namespace rabbitmq_graph
