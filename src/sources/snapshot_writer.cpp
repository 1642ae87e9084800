#include "rabbitmq_graph/sources/snapshot.hpp"
#include "rabbitmq_graph/support/json_lines.hpp"

namespace rabbitmq_graph {
namespace {

/// A Ref is three members, so that rows stay flat.
JsonLines& write_ref(JsonLines& out, const std::string& prefix, const Ref& ref) {
  return out.text(prefix + "kind", name_of(ref.kind))
      .optional_text(prefix + "vhost", ref.vhost)
      .text(prefix + "name", ref.name);
}

JsonLines& write_application(JsonLines& out, const Application& application) {
  return out.text("application", application.name).text("named_by", name_of(application.named_by));
}

template <typename Object>
JsonLines& write_common(JsonLines& out, const Object& object) {
  out.text("vhost", object.vhost).text("name", object.name).optional_text("type", object.type);
  if (!object.durable) out.raw("durable", "false");
  out.flag("auto_delete", object.auto_delete).flag("temporary", object.temporary);
  if (!object.unknown.empty()) out.texts("unknown_settings", object.unknown);
  return out.arguments("arguments", object.arguments).optional_text("policy", object.policy);
}

void write_objects(JsonLines& out, const Topology& topology) {
  out.list("exchanges");
  for (const auto& exchange : topology.exchanges)
    write_common(out.row(), exchange).flag("internal", exchange.internal);
  out.list("queues");
  for (const auto& queue : topology.queues)
    write_common(out.row(), queue)
        .optional_text("operator_policy", queue.operator_policy)
        .flag("exclusive", queue.exclusive);
  out.list("topics");
  for (const auto& topic : topology.topics)
    out.row().text("vhost", topic.vhost).text("name", topic.name).flag("temporary", topic.temporary);
  out.list("bindings");
  for (const auto& binding : topology.bindings) {
    out.row().text("vhost", binding.vhost).text("source", binding.source);
    out.text("destination_type", name_of(binding.destination_kind)).text("destination", binding.destination);
    out.text("routing_key", binding.routing_key).arguments("arguments", binding.arguments);
  }
}

void write_policies(JsonLines& out, std::string_view list, const std::vector<Policy>& policies) {
  out.list(list);
  for (const auto& policy : policies) {
    out.row().text("vhost", policy.vhost).text("name", policy.name).text("pattern", policy.pattern);
    out.text("apply-to", policy.apply_to)
        .raw("priority", std::to_string(policy.priority))
        .arguments("definition", policy.definition);
    if (!policy.unknown.empty()) out.texts("unknown_settings", policy.unknown);
  }
}

void write_clients(JsonLines& out, const Topology& topology) {
  out.list("consumers");
  for (const auto& consumer : topology.consumers) {
    write_application(write_ref(out.row(), "", consumer.source), consumer.application);
    out.optional_text("user", consumer.account).optional_text("label", consumer.label);
  }
  out.list("publishers");
  for (const auto& publisher : topology.publishers) {
    if (publisher.transient) continue;
    write_application(write_ref(out.row(), "", publisher.target), publisher.application);
    if (publisher.routing_key) out.text("routing_key", *publisher.routing_key);
    out.flag("unroutable", publisher.unroutable);
  }
}

void write_surroundings(JsonLines& out, const Topology& topology) {
  out.list("links");
  for (const auto& link : topology.links) {
    write_ref(write_ref(out.row().text("kind", name_of(link.kind)), "from_", link.from), "to_", link.to);
    out.optional_text("label", link.label)
        .optional_text("name", link.name)
        .arguments("settings", link.settings);
  }
  out.list("components");
  for (const auto& component : topology.components) {
    write_ref(out.row(), "", component.ref)
        .optional_text("label", component.label)
        .optional_text("type", component.type);
    out.optional_text("description", component.description).optional_text("format", component.format);
    out.optional_text("owner", component.owner);
    if (!component.captions.empty()) out.texts("captions", component.captions);
  }
  out.list("permissions");
  for (const auto& permission : topology.permissions) {
    out.row()
        .text("vhost", permission.vhost)
        .text("user", permission.account)
        .text("configure", permission.configure);
    out.text("write", permission.write).text("read", permission.read);
  }
  out.list("topic_permissions");
  for (const auto& [vhost, account, exchange, write, read] : topology.topic_permissions)
    out.row()
        .text("vhost", vhost)
        .text("user", account)
        .text("exchange", exchange)
        .text("write", write)
        .text("read", read);
}

}  // namespace

std::string write_snapshot(const Topology& topology) {
  JsonLines out;
  out.raw(snapshot_key, std::to_string(snapshot_version)).text("origin", name_of(topology.origin));
  if (topology.broker_version) out.text("broker_version", topology.broker_version->text());
  out.list("unseen");
  for (const auto& gap : topology.unseen) {
    out.row()
        .text("aspect", name_of(gap.aspect))
        .optional_text("vhost", gap.vhost)
        .optional_text("reason", gap.reason);
  }
  out.list("vhosts");
  for (const auto& vhost : topology.vhosts) out.row().text("name", vhost);
  write_objects(out, topology);
  write_policies(out, "policies", topology.policies);
  write_policies(out, "operator_policies", topology.operator_policies);
  write_clients(out, topology);
  write_surroundings(out, topology);
  return std::move(out).finish();
}

}  // namespace rabbitmq_graph
