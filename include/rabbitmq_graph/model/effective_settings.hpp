#pragma once

#include <map>
#include <string>

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// The part of a policy's definition that has an effect on an exchange, or on a queue.
Arguments settings_for(Kind kind, Arguments definition);

struct Setting {
  std::string value;
  std::string giver;  ///< `policy NAME` or `operator policy NAME`; empty for an argument.
};

using Settings = std::map<std::string, Setting>;

/// How an object behaves, whether an argument or a policy says so.
struct EffectiveSettings {
  Settings own;    ///< Type, flags and the like, by their policy keys.
  Settings route;  ///< A queue's dead-letter route or an exchange's alternate; empty if it has none.
};

EffectiveSettings effective_settings(const Topology& topology, const Exchange& exchange);
EffectiveSettings effective_settings(const Topology& topology, const Queue& queue);

/// The values in effect that a queue's arguments and policies give, by their policy keys.
Arguments queue_settings(const Topology& topology, const Queue& queue);

Settings as_settings(const Arguments& arguments);

}  // namespace rabbitmq_graph
