#include "sources/rabbitmq/declarations.hpp"

#include <algorithm>
#include <utility>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/model/redeclarations.hpp"
#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "sources/rabbitmq/rows.hpp"

namespace rabbitmq_graph {
namespace {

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

/// Here, and not in `resolve`, an error can name the place.
void check_policy(const Policy& policy) {
  static const std::vector<std::string> scopes{"all",           "exchanges", "queues", "classic_queues",
                                               "quorum_queues", "streams"};
  if (std::ranges::count(scopes, policy.apply_to) == 0)
    throw Error("policy \"{}\": \"apply-to\" must be one of {}", policy.name, join(scopes, ", "));
  try {
    [[maybe_unused]] const Pattern compiles(policy.pattern);
  } catch (const Error& error) {
    throw Error("policy \"{}\": {}", policy.name, error.what());
  }
}

void declare_vhost(Topology& topology, const Json& row) {
  const std::string name = required_text(row, "name");
  if (name.empty()) throw Error("a vhost's name is empty; the default one is \"/\"");
  topology.vhosts.push_back(name);
  topology.default_queue_types[name] = default_queue_type(row);
}

/// Of two shovels or upstreams with one name the last stays, as on a broker.
void declare_parameter(Topology& topology, const Json& row, std::string_view vhost, const FilePlace& place) {
  LinkParameters& known = topology.link_parameters;
  const std::string component = text_of(row, "component");
  const LinkParameters::Name name{text_of(row, "vhost", vhost), text_of(row, "name")};
  const auto replace = [&](const char* kind, Arguments& settings, FilePlace& declared_at) {
    const Arguments earlier = std::exchange(settings, {});
    const FilePlace earlier_place = declared_at;
    add_rabbitmq_row(topology, "parameters", row, vhost);
    if (earlier_place && earlier != settings) {
      topology.redeclarations.push_back(
          {kind, name.first, name.second, place, earlier_place, disagreements(settings, earlier)});
    }
    declared_at = place;
  };
  if (component == "shovel") {
    Shovel& shovel = known.shovels[name];
    replace("shovel", shovel.settings, shovel.declared_at);
  } else if (component == "federation-upstream") {
    replace("upstream", known.upstreams[name], known.upstream_places[name]);
  } else {
    add_rabbitmq_row(topology, "parameters", row, vhost);
  }
}

}  // namespace

std::string default_queue_type(const Json& vhost) {
  const std::string type =
      text_of(vhost, "default_queue_type", text_of(member(vhost, "metadata"), "default_queue_type"));
  return type == "undefined" ? "" : type;
}

void declare_row(Topology& topology, std::string_view section, const Json& row, std::string_view vhost,
                 const FilePlace& place) {
  if (section == "vhosts") return declare_vhost(topology, row);
  // A row adds at most one item, and some add none.
  const auto add_to = [&](auto& list) {
    const std::size_t before = list.size();
    section == "parameters" ? declare_parameter(topology, row, vhost, place)
                            : void(add_rabbitmq_row(topology, section, row, vhost));
    if (list.size() > before) list.back().declared_at = place;
    return list.size() > before;
  };
  if (section == "exchanges") {
    add_to(topology.exchanges);
  } else if (section == "queues") {
    add_to(topology.queues);
  } else if (section == "bindings") {
    add_to(topology.bindings);
  } else {
    auto& policies = section == "policies" ? topology.policies : topology.operator_policies;
    if (add_to(policies)) check_policy(policies.back());
  }
}

void finish_declarations(Topology& topology, std::string_view what) {
  for (auto& exchange : topology.exchanges) {
    if (exchange.type.empty() && !is_unknown(exchange.unknown, "type")) exchange.type = "direct";
  }
  topology.unseen.push_back(
      {Aspect::consumers, "",
       fmt::format("consumers are unknown: {} does not list them, a live broker does", what)});
  topology.unseen.push_back({Aspect::exclusive_queues});
  topology.normalise();
  add_builtin_exchanges(topology);
  topology.normalise();
}

}  // namespace rabbitmq_graph
