#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "check/broker_rules.hpp"
#include "check/checks.hpp"
#include "rabbitmq_graph/model/routing_key.hpp"
#include "rabbitmq_graph/model/settings.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

/// Each reads on from "has".
using Ignored = std::vector<std::string>;

bool is_among(const std::vector<std::string>& names, std::string_view name) {
  return std::ranges::count(names, name) > 0;
}

/// The known argument that an unknown one seems to be, without its prefix or with a slip; empty if none.
std::string meant_argument(const std::string& written, const std::vector<std::string>& known) {
  const auto essence = [](const std::string& name) {
    const std::string plain = replace_all(lower_case(name), "_", "-");
    return replace_all(plain.starts_with("x-") ? plain.substr(2) : plain, "-", "");
  };
  const std::string word = essence(written);
  for (const std::string& name : known) {
    const std::string other = essence(name);
    // Short names are too like each other for a slip to be told.
    if (edit_distance(word, other) <= other.size() / 8 || (word == "ttl" && other == "messagettl"))
      return name;
  }
  return "";
}

const std::vector<std::string>& exchange_arguments() {
  static const std::vector<std::string> names{"alternate-exchange", "x-delayed-type", "hash-header",
                                              "hash-property"};
  return names;
}

/// A broker keeps any argument that it does not know, and says nothing.
void add_unknown_arguments(const Arguments& arguments, Kind kind, Ignored& ignored) {
  const auto& own = kind == Kind::queue ? queue_arguments() : exchange_arguments();
  const auto& foreign = kind == Kind::queue ? exchange_arguments() : queue_arguments();
  for (const auto& [key, value] : arguments) {
    if (is_among(own, key)) continue;
    if (const std::string meant = meant_argument(key, own); !meant.empty()) {
      ignored.push_back(fmt::format("{}, which the broker does not know: it is {}", key, meant));
    } else if (!meant_argument(key, foreign).empty() && key != "x-queue-type") {
      ignored.push_back(
          fmt::format("{}, which works only on {}", key, kind == Kind::queue ? "an exchange" : "a queue"));
    } else if (key == "x-ha-policy" || key == "ha-mode" || key == "x-ha-mode") {
      ignored.push_back(key + ", which mirrors nothing");
    } else if (key == "x-delay") {
      ignored.emplace_back("x-delay, which works only as a message's header");
    }
  }
}

void add_dead_letter_settings(const Topology& topology, const Queue& queue, Ignored& ignored) {
  const auto text_in_effect = [&](std::string_view key) {
    const Value* value = queue_setting(topology, queue, key);
    return value == nullptr ? "" : value->text;
  };
  const bool dead_letters = dead_letter_route(topology, queue).has_value();
  const bool is_quorum = queue.type == "quorum";
  const std::string overflow = text_in_effect("overflow");
  const bool at_least_once = is_quorum && text_in_effect("dead-letter-strategy") == "at-least-once";
  if (is_quorum && overflow == "reject-publish-dlx") {
    ignored.push_back(
        fmt::format("overflow=reject-publish-dlx, which a quorum queue takes as drop-head{}",
                    at_least_once ? ", and which so turns at-least-once dead-lettering off" : ""));
  } else if (at_least_once && dead_letters && overflow != "reject-publish") {
    ignored.emplace_back("dead-letter-strategy=at-least-once, which needs overflow=reject-publish");
  } else if (!dead_letters && (at_least_once || overflow == "reject-publish-dlx")) {
    ignored.push_back(
        fmt::format("{}, but no dead-letter exchange",
                    at_least_once ? "dead-letter-strategy=at-least-once" : "overflow=reject-publish-dlx"));
  } else if (queue.arguments.contains("x-overflow") && overflow != "drop-head" && !at_least_once &&
             text_in_effect("max-length").empty() && text_in_effect("max-length-bytes").empty()) {
    ignored.emplace_back("x-overflow, but no length at which it overflows");
  }
  // As an argument it would be refused.
  if (!dead_letters && setting_in_effect(topology, queue, "dead-letter-routing-key").policy != nullptr)
    ignored.emplace_back("a dead-letter-routing-key, but no dead-letter exchange");
}

Ignored ignored_on(const Inspection& inspection, const Queue& queue) {
  Ignored ignored;
  add_unknown_arguments(queue.arguments, Kind::queue, ignored);
  if (queue.unknown.empty() && !queue.down) add_dead_letter_settings(inspection.topology, queue, ignored);
  for (const auto& [key, value] : queue.arguments) {
    if (!is_among(queue_arguments(), key)) continue;
    const QueueSetting setting = setting_in_effect(inspection.topology, queue, key.substr(2));
    if (inspection.version < first_version_with(key) && inspection.topology.broker_version) {
      ignored.push_back(fmt::format("{}, which needs RabbitMQ {}", key, first_version_with(key).text()));
    } else if (setting.policy != nullptr && *setting.value != value) {
      ignored.push_back(fmt::format("{}, which gives way to {} of {}policy {}", key,
                                    typed_text(*setting.value), setting.by_operator ? "operator " : "",
                                    setting.policy->name));
    } else if ((key == "x-delivery-limit" || key == "x-consumer-timeout") && !whole_number(&value)) {
      ignored.push_back(fmt::format("{}={}, which is no whole number", key, typed_text(value)));
    }
  }
  return ignored;
}

Ignored ignored_on(const Inspection& inspection, const Exchange& exchange) {
  Ignored ignored;
  add_unknown_arguments(exchange.arguments, Kind::exchange, ignored);
  for (const auto& [key, value] : exchange.arguments) {
    const std::string_view type = key == "x-delayed-type" ? "x-delayed-message" : "x-consistent-hash";
    if (key != "alternate-exchange" && is_among(exchange_arguments(), key) && !exchange.type.empty() &&
        exchange.type != type && routing_type(exchange) != type)
      ignored.push_back(fmt::format("{}, which works only with the type {}", key, type));
  }
  if (exchange.type == "x-delayed-message" && alternate_exchange(inspection.topology, exchange))
    ignored.emplace_back("an alternate exchange, which gets a copy of every delayed message");
  return ignored;
}

bool has_wildcard_in_word(std::string_view key) {
  return std::ranges::any_of(topic_words(key), [](std::string_view word) {
    // `C#` and `#general` are likelier to be names than attempts at a pattern.
    return word.size() > 1 &&
           (word.find('*') != std::string_view::npos || (word.size() > 2 && word.ends_with('#')));
  });
}

/// `is_customary` says that the key is there only because a binding must have one.
Ignored ignored_on(const Binding& binding, std::string_view type, bool is_customary) {
  Ignored ignored;
  const Value* mode = find_value(binding.arguments, "x-match");
  if ((type == "fanout" || (type == "headers" && binding.arguments.empty())) && !is_customary)
    ignored.push_back(fmt::format("a key, which a {} exchange does not look at", type));
  if (type == "topic" && has_wildcard_in_word(binding.routing_key))
    ignored.emplace_back("a wildcard inside a word, which is taken literally");
  if (type == "headers" && mode != nullptr && mode->text.starts_with("any") && binding.arguments.size() == 1)
    ignored.emplace_back("x-match=any and no header, which matches nothing");
  const bool routes_by_key = type == "topic" || type == "direct" || type == "fanout";
  for (const auto& [key, value] : binding.arguments) {
    const bool is_special = key.starts_with("x-");
    if (is_among(queue_arguments(), key)) {
      ignored.push_back(key + ", which works only on a queue");
    } else if (routes_by_key && (!is_special || key == "x-match")) {
      ignored.push_back(fmt::format("headers to match, which a {} exchange does not look at", type));
    } else if (type == "headers" && is_special && key != "x-match" &&
               (mode == nullptr || !mode->text.ends_with("-with-x"))) {
      ignored.push_back(key + ", which is matched only under x-match=all-with-x or any-with-x");
    }
  }
  return ignored;
}

void add_ignored_bindings(const Graph& graph, std::size_t exchange, Findings& findings) {
  const Vertex& source = graph.vertices()[exchange];
  // Client libraries put a name there, and people the key with which they dead-letter or publish.
  std::set<std::string_view> customary{"", "#", "*", source.ref.name};
  std::set<std::string_view> bound_keys;
  for (const std::size_t index : graph.outgoing(exchange)) {
    if (const Binding* binding = graph.connections()[index].binding) bound_keys.insert(binding->routing_key);
  }
  for (const std::size_t index : graph.incoming(exchange)) {
    const auto& key = graph.connections()[index].routing_key;
    if (key && bound_keys.size() == 1) customary.insert(*key);
  }
  for (const std::size_t index : graph.outgoing(exchange)) {
    const Connection& connection = graph.connections()[index];
    const Binding* binding = connection.binding;
    if (binding == nullptr) continue;
    const bool is_customary = customary.contains(binding->routing_key) ||
                              binding->routing_key == binding->destination ||
                              is_temporary(graph.vertices()[connection.to]);
    for (const std::string& what : ignored_on(*binding, routing_type(source), is_customary)) {
      Finding& finding = findings.emplace_back(finding_at(
          graph, connection.to, fmt::format("is bound to exchange {} with {}", source.ref.name, what)));
      finding.vertices.push_back(exchange);
      finding.place = binding->declared_at;
      finding.cause = cause_at(graph, exchange, "is bound to", " with " + what);
    }
  }
}

/// A policy may name an upstream that does not exist, and then federates nothing.
std::string missing_upstream(const Inspection& inspection, std::size_t index,
                             const std::string& policy_name) {
  const Ref& ref = inspection.graph.vertices()[index].ref;
  const Policy* policy = inspection.topology.find_policy(ref.vhost, policy_name);
  const Value* upstream = policy == nullptr ? nullptr : find_value(policy->definition, "federation-upstream");
  if (upstream == nullptr || !inspection.topology.knows(Aspect::links, ref.vhost) ||
      any_of_kind(inspection.graph, inspection.graph.incoming(index), ConnectionKind::federation))
    return "";
  return fmt::format("federation-upstream={} of policy {}, but no such upstream", upstream->text,
                     policy->name);
}

}  // namespace

Findings ignored_settings(Inspection& inspection) {
  const Graph& graph = inspection.graph;
  Findings findings;
  for (std::size_t i = 0; i < graph.vertices().size(); ++i) {
    const Vertex& vertex = graph.vertices()[i];
    Ignored ignored;
    if (vertex.queue != nullptr) {
      ignored = ignored_on(inspection, *vertex.queue);
      ignored.push_back(missing_upstream(inspection, i, vertex.queue->policy));
    } else if (vertex.exchange != nullptr && !belongs_to_framework(vertex)) {
      ignored = ignored_on(inspection, *vertex.exchange);
      if (!vertex.exchange->internal)
        ignored.push_back(missing_upstream(inspection, i, vertex.exchange->policy));
      add_ignored_bindings(graph, i, findings);
    }
    for (const std::string& what : ignored) {
      if (what.empty()) continue;
      findings.emplace_back(finding_at(graph, i, "has " + what)).cause =
          cause_across(vertex.ref.vhost, " with " + what);
    }
  }
  return findings;
}

}  // namespace rabbitmq_graph
