#include "check/declaration_rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "check/broker_rules.hpp"
#include "rabbitmq_graph/support/pattern.hpp"

namespace rabbitmq_graph {
namespace {

void add_null_arguments(const Arguments& arguments, Refusals& refusals) {
  for (const auto& [key, value] : arguments) {
    if (value == Value{"null", false}) refusals.push_back(fmt::format("has {}=null", key));
  }
}

}  // namespace

Refusals refusals_of(const Queue& queue, BrokerVersion version) {
  const std::string type = queue.type.empty() || queue.type == "undefined" ? "classic" : queue.type;
  // Plugins name their types by their modules.
  if (type.starts_with("rabbit_") || is_unknown(queue.unknown, "type")) return {};
  if (type != "classic" && type != "quorum" && type != "stream")
    return {fmt::format("has the type {}, which must be classic, quorum or stream", type)};
  Refusals refusals;
  add_null_arguments(queue.arguments, refusals);
  if (!refusals.empty()) return refusals;
  for (const auto& [key, value] : queue.arguments)
    refusals.push_back(argument_refusal(key, value, type, version));
  if (queue.arguments.contains("x-dead-letter-routing-key") &&
      !queue.arguments.contains("x-dead-letter-exchange") &&
      !is_unknown(queue.unknown, "x-dead-letter-exchange"))
    refusals.emplace_back("has x-dead-letter-routing-key without x-dead-letter-exchange");
  if (type != "classic" && (!queue.durable || queue.auto_delete || queue.exclusive))
    refusals.push_back(fmt::format("is {}, which {} queues cannot be",
                                   queue.exclusive ? "exclusive"
                                   : queue.durable ? "auto-delete"
                                                   : "not durable",
                                   type));
  if (type == "classic" && !queue.durable && !queue.exclusive && version >= BrokerVersion{4, 3})
    refusals.emplace_back("is neither durable nor exclusive");
  if (queue.declared_at && !queue.temporary && queue.name.starts_with("amq."))
    refusals.emplace_back("has the reserved prefix amq.");
  return refusals;
}

Refusals refusals_of(const Exchange& exchange) {
  static const Pattern known_type("^(direct|topic|fanout|headers|x-.+|)$");
  Refusals refusals;
  add_null_arguments(exchange.arguments, refusals);
  const auto has = [&](const char* argument) { return exchange.arguments.contains(argument); };
  if (!known_type.matches(exchange.type))
    refusals.push_back(fmt::format(
        "has the type {}, which must be direct, topic, fanout, headers or a plugin's", exchange.type));
  if (exchange.type == "x-delayed-message" && !has("x-delayed-type") &&
      !is_unknown(exchange.unknown, "x-delayed-type"))
    refusals.emplace_back("lacks x-delayed-type");
  if (exchange.type == "x-consistent-hash" && has("hash-header") && has("hash-property"))
    refusals.emplace_back("has both hash-header and hash-property");
  // The broker's own exchanges have no place in a file.
  if (exchange.declared_at && is_builtin_exchange(exchange.name))
    refusals.emplace_back("has the reserved prefix amq.");
  return refusals;
}

Refusals refusals_of(const Binding& binding, std::string_view source_type) {
  static const Pattern match_mode("^(all|any)(-with-x)?$");
  static const Pattern weight(R"(^\+?0*[1-9]\d*$)");
  const Value* mode = find_value(binding.arguments, "x-match");
  if (source_type == "headers" && mode != nullptr && !match_mode.matches(mode->text))
    return {fmt::format(
        "is bound to exchange {} with x-match={}, which must be all, any, all-with-x or any-with-x",
        binding.source, typed_text(*mode))};
  if (source_type == "x-consistent-hash" && !weight.matches(binding.routing_key))
    return {fmt::format(R"(is bound to exchange {} with the key "{}", which must be a weight from 1)",
                        binding.source, binding.routing_key)};
  return {};
}

Refusals refusals_of(const Policy& policy, bool by_operator, BrokerVersion version) {
  const Arguments& keys = policy.definition;
  const auto count_keys = [&](std::string_view prefix) {
    return std::ranges::count_if(keys, [&](const auto& entry) { return entry.first.starts_with(prefix); });
  };
  const bool mirrors = count_keys("ha-") > 0;
  const bool may_mirror = version < BrokerVersion{4, 0};
  Refusals refusals;
  for (const auto& [key, value] : keys) {
    if (may_mirror || !key.starts_with("ha-"))
      refusals.push_back(policy_key_refusal(key, value, by_operator, version));
  }
  const Value* mode = find_value(keys, "ha-mode");
  if (mirrors && !may_mirror) {
    refusals.emplace_back("has ha-mode or its like, but classic queues can no longer be mirrored");
  } else if (mirrors && mode == nullptr) {
    refusals.emplace_back("has mirroring keys without ha-mode");
  } else if (mirrors && (mode->text == "all") == keys.contains("ha-params")) {
    refusals.push_back(
        fmt::format("has ha-mode={} {} ha-params", mode->text, mode->text == "all" ? "with" : "without"));
  }
  if (keys.empty() && policy.unknown.empty()) refusals.emplace_back("has an empty definition");
  if (count_keys("federation-upstream") > 1)
    refusals.emplace_back("names its upstreams in more than one way");
  if (version < BrokerVersion{3, 12} &&
      (policy.apply_to.ends_with("_queues") || policy.apply_to == "streams"))
    refusals.push_back(fmt::format("applies to {}, which needs 3.12", policy.apply_to));
  return refusals;
}

Refusals refusals_of(const Shovel& shovel, bool is_sure_of_uris) {
  const auto has = [&](const std::string& key) { return shovel.settings.contains(key); };
  Refusals refusals;
  for (const std::string side : {"src", "dest"}) {
    if (!is_sure_of_uris && !has(side + "-uri")) refusals.push_back(fmt::format("lacks {}-uri", side));
    if (has(side + "-queue") && has(side + "-exchange"))
      refusals.push_back(fmt::format("has both {0}-queue and {0}-exchange", side));
  }
  if (!has("src-queue") && !has("src-exchange") && !has("src-address"))
    refusals.emplace_back("has no src-queue or src-exchange");
  return refusals;
}

std::string refusal_of(const Omission& omission, const Topology& topology, BrokerVersion version) {
  const std::string& field = omission.field;
  if (field.empty()) return fmt::format(R"(is used, but is not among the file's "{}")", omission.section);
  if (field == "priority") return "has a priority in quotes";
  if ((field == "durable" || field == "auto_delete") && version >= BrokerVersion{4, 0}) return "";
  if (omission.section != "bindings") return fmt::format(R"(lacks "{}")", field);
  // Where it is not refused, such a binding gets the key "undefined".
  const Exchange* source = topology.find_exchange(omission.vhost, omission.name);
  const bool ignores_keys = source != nullptr && (source->type == "fanout" || source->type == "headers");
  return field == "routing_key" && ignores_keys ? "" : fmt::format(R"(has a binding that lacks "{}")", field);
}

}  // namespace rabbitmq_graph
