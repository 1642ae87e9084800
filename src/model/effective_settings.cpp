#include "rabbitmq_graph/model/effective_settings.hpp"

#include "rabbitmq_graph/model/settings.hpp"

namespace rabbitmq_graph {
namespace {

std::string policy_key(const std::string& argument) {
  return argument.starts_with("x-") ? argument.substr(2) : argument;
}

Settings given_settings(const Topology& topology, const Exchange& exchange) {
  Settings settings;
  if (const Policy* policy = topology.find_policy(exchange.vhost, exchange.policy)) {
    for (const auto& [key, value] : settings_for(Kind::exchange, policy->definition))
      settings[key] = {typed_text(value), "policy " + policy->name};
  }
  for (const auto& [key, value] : exchange.arguments) settings[policy_key(key)] = {typed_text(value)};
  return settings;
}

std::map<std::string, QueueSetting> settings_in_effect(const Topology& topology, const Queue& queue) {
  std::map<std::string, QueueSetting> settings;
  for (const auto& [key, value] : queue.arguments) settings[policy_key(key)] = {&value};
  for (const Policy* policy : {topology.find_policy(queue.vhost, queue.policy),
                               topology.find_operator_policy(queue.vhost, queue.operator_policy)}) {
    if (policy == nullptr) continue;
    for (const auto& entry : settings_for(Kind::queue, policy->definition))
      settings[entry.first] = setting_in_effect(topology, queue, entry.first);
  }
  return settings;
}

Settings given_settings(const Topology& topology, const Queue& queue) {
  Settings settings;
  for (const auto& [key, given] : settings_in_effect(topology, queue)) {
    settings[key] = {typed_text(*given.value)};
    if (given.policy != nullptr)
      settings[key].giver = (given.by_operator ? "operator policy " : "policy ") + given.policy->name;
  }
  return settings;
}

void add_flag(Settings& settings, const char* name, bool value) {
  settings[name] = {value ? "true" : "false"};
}

/// Moves a key to the route if it is in effect, and drops it otherwise.
void move_to_route(EffectiveSettings& settings, const std::string& key, bool in_effect) {
  auto setting = settings.own.extract(key);
  if (in_effect) settings.route.insert(std::move(setting));
}

}  // namespace

Arguments settings_for(Kind kind, Arguments definition) {
  std::erase_if(definition, [&](const auto& setting) {
    const std::string& key = setting.first;
    const bool for_exchanges =
        key == "alternate-exchange" || key == "shards-per-node" || key == "routing-key";
    return !key.starts_with("federation-") && for_exchanges != (kind == Kind::exchange);
  });
  return definition;
}

EffectiveSettings effective_settings(const Topology& topology, const Exchange& exchange) {
  EffectiveSettings settings{given_settings(topology, exchange)};
  move_to_route(settings, "alternate-exchange", alternate_exchange(topology, exchange).has_value());
  settings.own["type"] = {exchange.type};
  add_flag(settings.own, "durable", exchange.durable);
  add_flag(settings.own, "auto-delete", exchange.auto_delete);
  add_flag(settings.own, "internal", exchange.internal);
  return settings;
}

EffectiveSettings effective_settings(const Topology& topology, const Queue& queue) {
  EffectiveSettings settings{given_settings(topology, queue)};
  const bool dead_letters = dead_letter_route(topology, queue).has_value();
  move_to_route(settings, "dead-letter-exchange", dead_letters);
  move_to_route(settings, "dead-letter-routing-key", dead_letters);
  settings.own["type"] = {queue.type};
  add_flag(settings.own, "durable", queue.durable);
  add_flag(settings.own, "auto-delete", queue.auto_delete);
  add_flag(settings.own, "exclusive", queue.exclusive);
  return settings;
}

Arguments queue_settings(const Topology& topology, const Queue& queue) {
  Arguments values;
  for (const auto& [key, given] : settings_in_effect(topology, queue)) values[key] = *given.value;
  return values;
}

Settings as_settings(const Arguments& arguments) {
  Settings settings;
  for (const auto& [key, value] : arguments) settings[key] = {typed_text(value)};
  return settings;
}

}  // namespace rabbitmq_graph
