#include "check/broker_rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>

#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr BrokerVersion earliest{0, 0};
constexpr BrokerVersion never{999, 0};
constexpr std::int64_t no_limit = std::numeric_limits<std::int64_t>::max();
constexpr std::int64_t ten_years = 315'360'000'000;

/// The values that a setting takes.
struct Values {
  enum class Type { anything, number, flag, text, age } type = Type::anything;
  std::int64_t least = 0;
  std::int64_t most = no_limit;
  std::string_view choices;  ///< For text, with spaces between them; empty for any.
};

constexpr Values number(std::int64_t least = 0, std::int64_t most = no_limit) {
  return {Values::Type::number, least, most};
}
constexpr Values one_of(std::string_view choices) { return {.type = Values::Type::text, .choices = choices}; }
constexpr Values any_text = one_of("");
constexpr Values overflows = one_of("drop-head reject-publish reject-publish-dlx");
constexpr Values strategies = one_of("at-most-once at-least-once");
constexpr Values age{Values::Type::age};

struct ArgumentRule {
  std::string_view name;
  std::string_view queue_types;  ///< The others refuse it. Empty for all.
  Values values;
  BrokerVersion since = earliest;  ///< Before, the next row of that name holds, or the broker ignores it.
  bool denied = false;
};

constexpr ArgumentRule argument_rules[] = {
    {"x-expires", "classic quorum", number(1, ten_years)},
    {"x-message-ttl", "classic quorum", number(0, ten_years)},
    {"x-dead-letter-exchange", "classic quorum", any_text},
    {"x-dead-letter-routing-key", "classic quorum", any_text},
    {"x-dead-letter-strategy", "quorum", strategies},
    {"x-max-length", "classic quorum", number()},
    {"x-max-length-bytes", "", number()},
    {"x-max-in-memory-length", "quorum", number()},
    {"x-max-in-memory-bytes", "quorum", number()},
    {"x-max-priority", "classic", number(0, 255)},
    {"x-overflow", "classic quorum", overflows},
    {"x-queue-mode", "classic", one_of("default lazy")},
    {"x-queue-version", "classic", number(2, 2), {4, 3}},
    {"x-queue-version", "classic", number(1, 2)},
    {"x-single-active-consumer", "classic quorum", {Values::Type::flag}},
    {"x-consumer-timeout", "", {}, {3, 12}},
    {"x-delivery-limit", "quorum"},
    {"x-quorum-initial-group-size", "quorum", number(1)},
    {"x-max-age", "stream", age},
    {"x-stream-max-segment-size-bytes", "stream", number()},
    {"x-stream-filter-size-bytes", "", {}, {3, 13}},
    {"x-initial-cluster-size", "stream", number(1)},
    {"x-queue-leader-locator", "", one_of("client-local balanced random least-leaders min-masters"), {4, 0}},
    {"x-queue-leader-locator", "quorum stream", one_of("client-local balanced random least-leaders")},
    {"x-queue-master-locator", "", {}, {4, 3}, true},
    {"x-queue-master-locator", "classic", {}, {4, 0}},
    {"x-queue-master-locator", "classic", one_of("client-local min-masters random")},
};

struct PolicyKeyRule {
  std::string_view key;
  Values values;
  BrokerVersion for_operators = never;  ///< From when an operator policy may have it too.
  BrokerVersion since = earliest;
  BrokerVersion until = never;
};

constexpr PolicyKeyRule policy_key_rules[] = {
    {"alternate-exchange", any_text},
    {"dead-letter-exchange", any_text},
    {"dead-letter-routing-key", any_text},
    {"dead-letter-strategy", strategies},
    {"message-ttl", number(), earliest},
    {"expires", number(1), earliest},
    {"max-length", number(), earliest},
    {"max-length-bytes", number(), earliest},
    {"max-in-memory-length", number(), earliest},
    {"max-in-memory-bytes", number(), earliest},
    {"delivery-limit", number(), earliest, earliest, {4, 0}},
    {"delivery-limit", number(-no_limit), earliest, {4, 0}},
    {"overflow", overflows, {3, 11}},
    {"queue-mode", one_of("default lazy")},
    {"queue-version", number(1, 2), {3, 11}},
    {"consumer-timeout", number(), never, {3, 12}},
    {"max-age", age},
    {"stream-max-segment-size-bytes", number()},
    {"stream-filter-size-bytes", number(16, 255), never, {3, 13}},
    {"initial-cluster-size", number()},
    {"target-group-size", number(), earliest, {3, 12}},
    {"queue-leader-locator", one_of("client-local balanced random least-leaders")},
    {"queue-master-locator", any_text, {3, 11}, earliest, {4, 3}},
    {"ha-mode", one_of("all exactly nodes"), {3, 11}, earliest, {4, 0}},
    {"ha-params", {}, {3, 11}, earliest, {4, 0}},
    {"ha-sync-mode", one_of("manual automatic"), {3, 11}, earliest, {4, 0}},
    {"ha-sync-batch-size", number(1), never, earliest, {4, 0}},
    {"ha-promote-on-shutdown", one_of("always when-synced"), never, earliest, {4, 0}},
    {"ha-promote-on-failure", one_of("always when-synced"), never, earliest, {4, 0}},
    {"consumer-disconnected-timeout", number(), never, {4, 3}},
    {"member-placement-tag", any_text, earliest, {4, 3}},
    {"delayed-retry-type", any_text, earliest, {4, 3}},
    {"delayed-retry-min", number(), earliest, {4, 3}},
    {"delayed-retry-max", number(), earliest, {4, 3}},
    // The keys of plugins, which may or may not be enabled.
    {"federation-upstream", any_text},
    {"federation-upstream-set", any_text},
    {"federation-upstream-pattern", any_text},
    {"shards-per-node", number()},
    {"routing-key", any_text},
    {"x-message-deduplication"},
};

bool has_word(std::string_view words, std::string_view word) {
  return words.empty() || std::ranges::count(split(words, ' '), word) > 0;
}

/// What the value must be; empty if it is.
std::string unmet_demand(const Values& values, const Value& value) {
  static const Pattern age_form(R"(^0*[1-9]\d*[YMDhms]$)");
  const auto count = whole_number(&value);
  switch (values.type) {
    case Values::Type::anything: break;
    case Values::Type::flag:
      return !value.is_string && has_word("true false", value.text) ? "" : "true or false";
    case Values::Type::age: return age_form.matches(value.text) ? "" : R"(an age such as "7D")";
    case Values::Type::text:
      if (value.is_string && has_word(values.choices, value.text)) break;
      return values.choices.empty() ? "text" : "one of " + replace_all(values.choices, " ", ", ");
    case Values::Type::number:
      if (!count) return "a whole number";
      if (*count < values.least) return fmt::format("at least {}", values.least);
      if (*count > values.most) return fmt::format("at most {}", values.most);
  }
  return "";
}

std::string value_refusal(std::string_view name, const Values& values, const Value& value) {
  const std::string demand = unmet_demand(values, value);
  return demand.empty() ? "" : fmt::format("has {}={}, which must be {}", name, typed_text(value), demand);
}

}  // namespace

std::string argument_refusal(std::string_view argument, const Value& value, std::string_view queue_type,
                             BrokerVersion version) {
  for (const ArgumentRule& rule : argument_rules) {
    if (rule.name != argument || version < rule.since) continue;
    if (rule.denied) return fmt::format("has {}, which is no longer permitted", argument);
    if (!has_word(rule.queue_types, queue_type))
      return fmt::format("has {}, which {} queues do not take", argument, queue_type);
    return value_refusal(argument, rule.values, value);
  }
  return "";
}

std::string policy_key_refusal(std::string_view key, const Value& value, bool by_operator,
                               BrokerVersion version) {
  for (const PolicyKeyRule& rule : policy_key_rules) {
    if (rule.key != key || version < rule.since || version >= rule.until) continue;
    if (by_operator && version < rule.for_operators)
      return fmt::format("has {}, which only an ordinary policy may", key);
    return value_refusal(key, rule.values, value);
  }
  const bool was_or_will_be = std::ranges::count(policy_key_rules, key, &PolicyKeyRule::key) > 0;
  const bool is_argument =
      key.starts_with("x-") && std::ranges::count(policy_key_rules, key.substr(2), &PolicyKeyRule::key) > 0;
  return fmt::format("has {}, which is no policy key{}", key,
                     was_or_will_be ? " in this version"
                     : is_argument  ? " with its x-"
                                    : "");
}

const std::vector<std::string>& queue_arguments() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all{"x-queue-type"};
    for (const ArgumentRule& rule : argument_rules) all.emplace_back(rule.name);
    return all;
  }();
  return names;
}

BrokerVersion first_version_with(std::string_view argument) {
  BrokerVersion first = earliest;
  for (const ArgumentRule& rule : argument_rules) {
    if (rule.name == argument) first = rule.since;
  }
  return first;
}

std::optional<std::int64_t> whole_number(const Value* value) {
  if (value == nullptr || value->is_string) return std::nullopt;
  std::int64_t result = 0;
  const char* const end = value->text.data() + value->text.size();
  const auto [stop, problem] = std::from_chars(value->text.data(), end, result);
  return problem == std::errc() && stop == end ? std::optional(result) : std::nullopt;
}

}  // namespace rabbitmq_graph
