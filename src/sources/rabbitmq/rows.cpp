#include "sources/rabbitmq/rows.hpp"

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/model/application_names.hpp"
#include "sources/rabbitmq/parameters.hpp"

namespace rabbitmq_graph {
namespace {

/// Hand-written files and RabbitMQ 4 may leave a vhost's name empty or out.
std::string vhost_of(const Json& row, std::string_view fallback) {
  std::string vhost = text_of(row, "vhost");
  return vhost.empty() ? std::string(fallback) : vhost;
}

/// Only our own snapshots and readers write this.
UnknownSettings unknown_of(const Json& row) {
  UnknownSettings unknown;
  for (const Json& setting : member(row, "unknown_settings")) {
    if (setting.is_string()) unknown.push_back(setting.get<std::string>());
  }
  return unknown;
}

Exchange read_exchange(const Json& row, std::string_view vhost) {
  return {.vhost = vhost_of(row, vhost),
          .name = required_text(row, "name"),
          .type = text_of(row, "type"),
          .durable = flag_of(row, "durable", true),
          .auto_delete = flag_of(row, "auto_delete"),
          .internal = flag_of(row, "internal"),
          .temporary = flag_of(row, "temporary"),
          .arguments = arguments_of(row, "arguments"),
          .policy = text_of(row, "policy"),
          .unknown = unknown_of(row)};
}

Policy read_policy(const Json& row, std::string_view vhost) {
  return {vhost_of(row, vhost),
          required_text(row, "name"),
          required_text(row, "pattern"),
          text_of(row, "apply-to", "all"),
          integer_of(row, "priority"),
          arguments_of(row, "definition"),
          unknown_of(row)};
}

/// An export has an operator policy as a parameter, with all but its name and vhost under `value`.
Policy read_operator_policy_parameter(const Json& row, std::string_view vhost) {
  Json policy = member(row, "value");
  if (!policy.is_object()) throw Error("an operator policy's \"value\" must be an object");
  policy["name"] = required_text(row, "name");
  return read_policy(policy, vhost_of(row, vhost));
}

Permission read_permission(const Json& row, std::string_view vhost) {
  return {vhost_of(row, vhost), stable_account(required_text(row, "user")), text_of(row, "configure"),
          text_of(row, "write"), text_of(row, "read")};
}

}  // namespace

Queue read_queue(const Json& row, std::string_view vhost) {
  Queue queue{.vhost = vhost_of(row, vhost),
              .name = required_text(row, "name"),
              .type = text_of(row, "type"),
              .durable = flag_of(row, "durable", true),
              .auto_delete = flag_of(row, "auto_delete"),
              .exclusive = flag_of(row, "exclusive"),
              .temporary = flag_of(row, "temporary"),
              .down = member(row, "state") == "down",
              .arguments = arguments_of(row, "arguments"),
              .policy = text_of(row, "policy"),
              .operator_policy = text_of(row, "operator_policy"),
              .unknown = unknown_of(row)};
  // RabbitMQ 4 adds this argument to every queue, and 3 does not.
  if (const auto type = queue.arguments.find("x-queue-type"); type != queue.arguments.end()) {
    if (type->second.text != "undefined" && !member(row, "state").is_string()) queue.type = type->second.text;
    if (queue.type.empty()) queue.type = type->second.text;
    queue.arguments.erase(type);
  }
  return queue;
}

Binding read_binding(const Json& row, std::string_view vhost) {
  const std::string kind = text_of(row, "destination_type", "queue");
  if (kind != "queue" && kind != "exchange") {
    throw Error("\"destination_type\" must be \"queue\" or \"exchange\", not \"{}\"", kind);
  }
  return {vhost_of(row, vhost),
          required_text(row, "source"),
          kind == "queue" ? Kind::queue : Kind::exchange,
          required_text(row, "destination"),
          text_of(row, "routing_key"),
          arguments_of(row, "arguments")};
}

bool add_rabbitmq_row(Topology& topology, std::string_view section, const Json& row, std::string_view vhost) {
  if (section == "bindings") {
    if (!required_text(row, "source").empty()) topology.bindings.push_back(read_binding(row, vhost));
  } else if (section == "queues") {
    topology.queues.push_back(read_queue(row, vhost));
  } else if (section == "exchanges") {
    if (!required_text(row, "name").empty()) topology.exchanges.push_back(read_exchange(row, vhost));
  } else if (section == "policies") {
    topology.policies.push_back(read_policy(row, vhost));
  } else if (section == "operator_policies") {
    topology.operator_policies.push_back(read_policy(row, vhost));
  } else if (section == "parameters" && member(row, "component") == "operator_policy") {
    topology.operator_policies.push_back(read_operator_policy_parameter(row, vhost));
  } else if (section == "parameters") {
    add_link_parameter(topology.link_parameters, row, vhost);
  } else if (section == "topic_permissions") {
    topology.topic_permissions.push_back({vhost_of(row, vhost), stable_account(required_text(row, "user")),
                                          text_of(row, "exchange"), text_of(row, "write"),
                                          text_of(row, "read")});
  } else if (section == "permissions") {
    topology.permissions.push_back(read_permission(row, vhost));
  } else {
    return false;
  }
  return true;
}

}  // namespace rabbitmq_graph
