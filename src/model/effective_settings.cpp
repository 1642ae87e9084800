#include "rabbitmq_graph/model/effective_settings.hpp"

#include "rabbitmq_graph/model/settings.hpp"

namespace rabbitmq_graph {
namespace {

Settings merged(const Topology& topology, Kind kind, const std::string& vhost, const std::string& policy_name,
                const Arguments& arguments) {
  Settings settings;
  if (const Policy* policy = topology.find_policy(vhost, policy_name)) {
    for (const auto& [key, value] : settings_for(kind, policy->definition)) {
      settings[key] = {typed_text(value), policy_name};
    }
  }
  for (const auto& [key, value] : arguments)
    settings[key.starts_with("x-") ? key.substr(2) : key] = {typed_text(value)};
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
  EffectiveSettings settings{
      merged(topology, Kind::exchange, exchange.vhost, exchange.policy, exchange.arguments)};
  move_to_route(settings, "alternate-exchange", alternate_exchange(topology, exchange).has_value());
  settings.own["type"] = {exchange.type};
  add_flag(settings.own, "durable", exchange.durable);
  add_flag(settings.own, "auto-delete", exchange.auto_delete);
  add_flag(settings.own, "internal", exchange.internal);
  return settings;
}

EffectiveSettings effective_settings(const Topology& topology, const Queue& queue) {
  EffectiveSettings settings{merged(topology, Kind::queue, queue.vhost, queue.policy, queue.arguments)};
  const bool dead_letters = dead_letter_route(topology, queue).has_value();
  move_to_route(settings, "dead-letter-exchange", dead_letters);
  move_to_route(settings, "dead-letter-routing-key", dead_letters);
  settings.own["type"] = {queue.type};
  add_flag(settings.own, "durable", queue.durable);
  add_flag(settings.own, "auto-delete", queue.auto_delete);
  add_flag(settings.own, "exclusive", queue.exclusive);
  return settings;
}

Settings as_settings(const Arguments& arguments) {
  Settings settings;
  for (const auto& [key, value] : arguments) settings[key] = {typed_text(value)};
  return settings;
}

}  // namespace rabbitmq_graph
