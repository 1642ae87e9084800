#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/sources/activemq/names.hpp"

namespace rabbitmq_graph {

/// Copies what each queue gets to the topic `prefix + name + postfix`.
struct MirrorRule {
  std::string prefix = "VirtualTopic.Mirror.";
  std::string postfix;
  std::size_t position = 0;  ///< Among the broker's interceptors.
};

/// Copies what each topic that fits `name` gets to the queues that fit `prefix + topic + postfix`.
struct VirtualTopicRule {
  std::string name = ">";
  std::string prefix = "Consumer.*.";
  std::string postfix;
  bool selector_aware = false;
  bool implied = false;  ///< The broker's default, which is not worth drawing unless something uses it.
};

/// Sends what `source`, which may be a pattern, gets on to other destinations.
struct CompositeRule {
  struct Target {
    Ref destination;
    std::string selector;
  };
  Ref source;
  std::vector<Target> targets;
  bool keeps_messages = false;  ///< Some or all of them also arrive at the source itself.
  std::size_t position = 0;
};

struct ForwardingRules {
  std::vector<MirrorRule> mirrors;
  std::vector<VirtualTopicRule> virtual_topics;
  std::vector<CompositeRule> composites;
};

/// The `mirror` and `forward` links that a broker's rules make between its destinations, which gain those
/// that the rules would create. Unless they are `complete`, which is to say the running broker's, a mirror or
/// virtual topic that fits none of them is shown between its own patterns.
std::vector<Link> apply_rules(const ForwardingRules& rules, const std::string& broker, bool complete,
                              Destinations& destinations);

}  // namespace rabbitmq_graph
