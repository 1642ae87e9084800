#include "sources/rabbitmq/definitions.hpp"

#include <algorithm>
#include <array>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/model/policies.hpp"
#include "rabbitmq_graph/parse/json_document.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "sources/rabbitmq/rows.hpp"

namespace rabbitmq_graph {
namespace {

void check_sections(const Json& top) {
  for (const auto section : definitions_sections) {
    const Json& list = member(top, section);
    if (!list.is_array() && !list.empty())
      throw Error("\"{}\" must be a list, not {}", section, list.type_name());
  }
}

/// A file's default vhost may be named after its rows, so they are read with none.
void fill_in_vhost(Topology& topology, const std::string& vhost) {
  const auto fill = [&](auto& objects) {
    for (auto& object : objects) {
      if (object.vhost.empty()) object.vhost = vhost;
    }
  };
  fill(topology.exchanges);
  fill(topology.queues);
  fill(topology.bindings);
  fill(topology.policies);
  fill(topology.permissions);
}

/// They come first, since a broker ignores a file's own declaration of one.
void add_builtin_exchanges(Topology& topology) {
  std::vector<Exchange> builtins;
  for (const auto& vhost : topology.vhosts) {
    for (const char* type : {"direct", "fanout", "headers", "topic"})
      builtins.push_back({vhost, std::string("amq.") + type, type});
    builtins.push_back({vhost, "amq.match", "headers"});
    builtins.push_back({.vhost = vhost, .name = "amq.rabbitmq.trace", .type = "topic", .internal = true});
  }
  // These two exist only when a setting or a plugin asks for them. `rabbitmqctl` exports the log as not
  // internal, although it is.
  const auto add_optional = [&](const std::string& vhost, const std::string& name) {
    if (name == "amq.rabbitmq.log" || name == "amq.rabbitmq.event")
      builtins.push_back({.vhost = vhost, .name = name, .type = "topic", .internal = true});
  };
  for (const auto& binding : topology.bindings) add_optional(binding.vhost, binding.source);
  for (const auto& exchange : topology.exchanges) add_optional(exchange.vhost, exchange.name);
  topology.exchanges.insert(topology.exchanges.begin(), builtins.begin(), builtins.end());
}

/// Here, and not in `resolve`, an error can name the file.
void check_policies(const Topology& topology, const std::vector<Policy>& policies) {
  const std::vector<std::string> scopes{"all",           "exchanges", "queues", "classic_queues",
                                        "quorum_queues", "streams"};
  for (const auto& policy : policies) {
    if (std::ranges::count(scopes, policy.apply_to) > 0) continue;
    throw Error("policy \"{}\": \"apply-to\" must be one of {}", policy.name, join(scopes, ", "));
  }
  [[maybe_unused]] const PolicyMatcher compiles_patterns(topology, policies);
}

std::string version_in(const Json& top) {
  const Json& version = member(top, top.contains("rabbitmq_version") ? "rabbitmq_version" : "rabbit_version");
  return version.is_string() ? version.get<std::string>() : version.dump();
}

std::string default_queue_type(const Json& vhost) {
  const std::string type =
      text_of(vhost, "default_queue_type", text_of(member(vhost, "metadata"), "default_queue_type"));
  return type == "undefined" ? "" : type;
}

}  // namespace

Topology read_definitions(const Document& document, const std::string& default_vhost) {
  Topology topology{.origin = Origin::definitions};
  std::vector<Json> parameters;
  auto& queue_types = topology.default_queue_types;
  const Json top = for_each_row(document, [&](std::string_view section, Json& row) {
    if (std::ranges::count(definitions_sections, section) == 0) return;
    if (!row.is_object())
      throw Error("each item of \"{}\" must be an object, not {}", section, row.type_name());
    if (section == "parameters") return parameters.push_back(std::move(row));
    if (add_rabbitmq_row(topology, section, row, "")) return;
    if (required_text(row, "name").empty()) throw Error("a vhost's name is empty; the default one is \"/\"");
    queue_types[topology.vhosts.emplace_back(required_text(row, "name"))] = default_queue_type(row);
  });

  try {
    check_sections(top);
    const std::string vhost = text_of(top, "original_vhost_name", default_vhost);
    if (vhost.empty()) throw Error("its vhost's name is empty; the default one is \"/\"");
    fill_in_vhost(topology, vhost);
    for (const auto& parameter : parameters) add_rabbitmq_row(topology, "parameters", parameter, vhost);
    topology.broker_version = parse_broker_version(version_in(top));
    queue_types.try_emplace(vhost, default_queue_type(top));
    for (auto& exchange : topology.exchanges) {
      if (exchange.type.empty()) exchange.type = "direct";
    }
    topology.normalise();
    if (topology.vhosts.empty()) topology.vhosts.push_back(vhost);
    topology.unseen = {{Aspect::consumers, "",
                        "consumers are unknown: a definitions file does not list them, a live broker does"},
                       {Aspect::exclusive_queues}};
    if (!top.contains("vhosts")) topology.unseen.push_back({Aspect::vhosts});
    if (!top.contains("permissions")) topology.unseen.push_back({Aspect::permissions});
    add_builtin_exchanges(topology);
    topology.normalise();
    check_policies(topology, topology.policies);
    check_policies(topology, topology.operator_policies);
  } catch (const Error& error) {
    throw Error("{}: {}", document.name, error.what());
  }
  return topology;
}

}  // namespace rabbitmq_graph
