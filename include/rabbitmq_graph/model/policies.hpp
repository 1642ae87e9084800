#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/support/pattern_set.hpp"

namespace rabbitmq_graph {

/// The keys of a policy that the queue's type does not support. With even one, a broker skips the whole
/// policy for that queue.
std::vector<std::string> unsupported_keys(const Policy& policy, const Queue& queue, BrokerVersion version);

/// Matches a topology's policies, or its operator policies, to objects as a broker does.
class PolicyMatcher {
 public:
  /// Throws Error for a malformed pattern.
  PolicyMatcher(const Topology& topology, const std::vector<Policy>& policies);

  /// Those whose `apply-to` and pattern take the object, the highest priority first.
  std::vector<const Policy*> matching(const Exchange& exchange) const;
  std::vector<const Policy*> matching(const Queue& queue) const;

  /// Of those, the ones that it supports and that have the highest priority, by name. With several, the
  /// broker picks any one.
  std::vector<const Policy*> candidates(const Exchange& exchange) const;
  std::vector<const Policy*> candidates(const Queue& queue) const;

 private:
  struct Policies {
    std::vector<const Policy*> policies;  ///< The highest priority first.
    PatternSet patterns;
  };

  struct Subject {
    std::string_view vhost;
    std::string_view name;
    std::string_view family;  ///< With `subtype`, the values of `apply-to` that take it.
    std::string subtype;
    const Queue* queue = nullptr;
  };

  static Subject subject_of(const Queue& queue);
  std::vector<const Policy*> find(const Subject& subject, bool only_winners) const;

  BrokerVersion version_;
  std::map<std::string, Policies, std::less<>> by_vhost_;
};

/// Which of several tied policies a broker took cannot be worked out, so `chosen` stays if it is one of them.
void choose_policy(const std::vector<const Policy*>& candidates, std::string& chosen);

/// Give each object the one that a broker would.
void apply_policies(Topology& topology);
void apply_operator_policies(Topology& topology);

}  // namespace rabbitmq_graph
