#include "sources/rabbitmq/definitions.hpp"

#include <algorithm>
#include <array>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/model/settings.hpp"
#include "rabbitmq_graph/model/temporary_names.hpp"
#include "rabbitmq_graph/parse/json_document.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "sources/rabbitmq/plugin_links.hpp"
#include "sources/rabbitmq/rows.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::array<std::string_view, 8> sections{"exchanges",  "queues",      "bindings", "policies",
                                                   "parameters", "permissions", "vhosts",   "users"};

void check_sections(const Document& document, const Json& top) {
  bool any = top.contains("rabbit_version") || top.contains("rabbitmq_version");
  for (const auto section : sections) {
    const Json& list = member(top, section);
    any = any || !list.is_null();
    if (!list.is_array() && !list.empty())
      throw Error("{}: \"{}\" must be a list, not {}", document.name, section, list.type_name());
  }
  if (any) return;
  throw Error("{} is JSON, but not a snapshot or a definitions file{}", document.name,
              top.contains("view") ? "; --format=json cannot be read back, so use --save-topology" : "");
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
  // These two exist only when a setting or a plugin asks for them, as a binding implies.
  for (const auto& binding : topology.bindings) {
    if (binding.source != "amq.rabbitmq.log" && binding.source != "amq.rabbitmq.event") continue;
    builtins.push_back({.vhost = binding.vhost, .name = binding.source, .type = "topic", .internal = true});
  }
  topology.exchanges.insert(topology.exchanges.begin(), builtins.begin(), builtins.end());
}

void apply_policies(Topology& topology) {
  const std::vector<std::string> scopes{"all",           "exchanges", "queues", "classic_queues",
                                        "quorum_queues", "streams"};
  for (const auto& policy : topology.policies) {
    if (std::ranges::count(scopes, policy.apply_to) > 0) continue;
    throw Error("policy \"{}\": \"apply-to\" must be one of {}", policy.name, join(scopes, ", "));
  }
  const PolicyMatcher matcher(topology);
  const auto apply = [&](auto& objects) {
    for (auto& object : objects) {
      const auto candidates = matcher.candidates(object);
      object.policy = candidates.empty() ? "" : candidates.front()->name;
    }
  };
  apply(topology.exchanges);
  apply(topology.queues);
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
  std::map<std::string, std::string> queue_types;
  const Json top = for_each_row(document, [&](std::string_view section, Json& row) {
    if (std::ranges::count(sections, section) == 0 || section == "users") return;
    if (!row.is_object())
      throw Error("each item of \"{}\" must be an object, not {}", section, row.type_name());
    if (add_rabbitmq_row(topology, section, row, "")) return;
    if (section == "parameters") return parameters.push_back(std::move(row));
    if (required_text(row, "name").empty()) throw Error("a vhost's name is empty; the default one is \"/\"");
    queue_types[topology.vhosts.emplace_back(required_text(row, "name"))] = default_queue_type(row);
  });
  check_sections(document, top);

  try {
    const std::string vhost = text_of(top, "original_vhost_name", default_vhost);
    if (vhost.empty()) throw Error("its vhost's name is empty; the default one is \"/\"");
    fill_in_vhost(topology, vhost);
    queue_types.try_emplace(vhost, default_queue_type(top));
    for (auto& exchange : topology.exchanges) {
      if (exchange.type.empty()) exchange.type = "direct";
    }
    for (auto& queue : topology.queues) {
      if (queue.type.empty() && queue.durable && !queue.auto_delete) queue.type = queue_types[queue.vhost];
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
    apply_policies(topology);
    PluginLinks links;
    for (const auto& parameter : parameters) links.add_parameter(parameter, vhost);
    links.apply(topology);
  } catch (const Error& error) {
    throw Error("{}: {}", document.name, error.what());
  }
  fold_temporary_names(topology);
  return topology;
}

}  // namespace rabbitmq_graph
