#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/support/pattern_set.hpp"

namespace rabbitmq_graph {

/// A queue's setting by its policy key (`message-ttl`): the `x-` argument if there is one, else the policy's.
const Value* queue_setting(const Topology& topology, const Queue& queue, std::string_view key);

struct DeadLetterRoute {
  std::string exchange;  ///< Empty for the default exchange.
  std::optional<std::string> routing_key;
  auto operator<=>(const DeadLetterRoute&) const = default;
};

/// Arguments beat the policy key by key. Streams never dead-letter.
std::optional<DeadLetterRoute> dead_letter_route(const Topology& topology, const Queue& queue);

/// The argument beats the policy, even when it is empty, which turns the alternate exchange off.
std::optional<std::string> alternate_exchange(const Topology& topology, const Exchange& exchange);

/// The type by which an exchange routes: a delayed-message exchange's is its `x-delayed-type`.
std::string_view routing_type(const Exchange& exchange);

/// `topic`, or `delayed topic`; empty if the source does not say.
std::string type_in_words(const Exchange& exchange);

/// Matches policies to objects as a broker does.
class PolicyMatcher {
 public:
  explicit PolicyMatcher(const Topology& topology);

  /// The matching policies of the highest priority, by name. With several, the broker picks any one.
  std::vector<const Policy*> candidates(const Exchange& exchange) const;
  std::vector<const Policy*> candidates(const Queue& queue) const;

 private:
  struct Policies {
    std::vector<const Policy*> policies;  ///< The highest priority first.
    PatternSet patterns;
  };
  std::vector<const Policy*> best(std::string_view vhost, std::string_view name, std::string_view family,
                                  std::string_view subtype) const;

  std::map<std::string, Policies, std::less<>> by_vhost_;
};

}  // namespace rabbitmq_graph
