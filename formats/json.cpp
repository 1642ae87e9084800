#include <fmt/format.h>

#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/support/json_lines.hpp"

namespace rabbitmq_graph {
namespace {

void write_change(JsonLines& out, Change change) {
  if (change != Change::none) out.text("change", name_of(change));
}

void write_node(JsonLines& out, const Node& node) {
  const NodeDetails& details = details_of(node);
  out.row().text("id", node.id).text("kind", name_of(node.ref.kind)).text("name", node.ref.name);
  out.optional_text("vhost", node.ref.vhost).optional_text("type", node.type);
  out.flag("missing", node.status == Status::missing).flag("unknown", node.status == Status::unknown);
  out.flag("guessed", node.status == Status::guessed)
      .flag("temporary", node.temporary)
      .flag("focus", node.focused);
  out.optional_text("label", node.label).optional_text("description", details.description);
  out.optional_text("owner", details.owner)
      .optional_text("format", details.format)
      .optional_text("policy", details.policy)
      .optional_text("operator_policy", details.operator_policy)
      .arguments("arguments", details.arguments)
      .arguments("settings", details.settings);
  if (node.ref.kind == Kind::module) out.texts("captions", node.captions);
  if (node.ref.kind == Kind::group) out.texts("members", node.members);
  const auto figure = [&](std::string_view key, const auto& value) {
    if (value) out.raw(key, fmt::format("{}", *value));
  };
  figure("messages", details.stats.messages);
  if (details.stats.unacknowledged) figure("ready", std::optional(details.stats.ready()));
  figure("unacknowledged", details.stats.unacknowledged);
  figure("consumers", details.stats.consumers);
  figure("rate_in", details.stats.rate_in);
  figure("rate_out", details.stats.rate_out);
  if (node.alarm != Alarm::none) out.text("alarm", name_of(node.alarm)).text("reason", node.alarm_reason);
  write_change(out, node.change);
}

void write_route(JsonLines& out, const Diagram& diagram, const Route& route) {
  out.row().text("from_app", diagram.nodes[route.from].ref.name).text("entity", route.entity);
  out.texts("actions", route.actions).text("to_app", diagram.nodes[route.to].ref.name);
  out.text("queue", route.queue).text("routing_key", route.routing_key).text("vhost", route.vhost);
  out.optional_text("exchange", route.exchange);
}

/// The services view lists each sender, key, queue and reader, where a picture has one line for the pair.
void write_sends(JsonLines& out, const Diagram& diagram, const Route& route) {
  out.row().text("from", diagram.nodes[route.from].id).text("to", diagram.nodes[route.to].id);
  out.text("kind", name_of(ConnectionKind::sends))
      .text("label", route.label)
      .text("exchange", route.exchange);
  out.text("queue", route.queue).text("vhost", route.vhost).text("evidence", name_of(route.evidence));
  write_change(out.flag("uncertain", !route.certain).flag("reply", route.is_answered), route.change);
}

}  // namespace

std::string render_json(const FormatInput& input) {
  const Diagram& diagram = input.diagram;
  JsonLines out;
  out.text("view", name_of(diagram.view));
  if (!diagram.notes.empty()) out.texts("notes", diagram.notes);
  out.list("nodes");
  for (const auto& node : diagram.nodes) write_node(out, node);
  out.list("edges");
  const bool is_services = diagram.view == View::services;
  for (std::size_t i = 0; is_services && i < diagram.routes.size(); ++i)
    write_sends(out, diagram, diagram.routes[i]);
  for (const auto& edge : diagram.edges) {
    if (is_services && !diagram.routes.empty() && is_made_of_routes(edge)) continue;
    out.row().text("from", diagram.nodes[edge.from].id).text("to", diagram.nodes[edge.to].id);
    write_change(out.text("kind", name_of(edge.kind)).text("label", edge.label), edge.change);
    if (is_services) out.text("evidence", name_of(edge.evidence));
    if (edge.count > 0) out.raw("count", fmt::to_string(edge.count));
  }
  if (diagram.view == View::apps) {
    out.list("routes");
    for (const auto& route : diagram.routes) write_route(out, diagram, route);
  }
  if (diagram.affected) write_affected(out, *diagram.affected);
  return std::move(out).finish();
}

}  // namespace rabbitmq_graph
