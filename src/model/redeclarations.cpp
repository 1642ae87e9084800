#include "rabbitmq_graph/model/redeclarations.hpp"

#include <fmt/format.h>

#include "rabbitmq_graph/support/secrets.hpp"

namespace rabbitmq_graph {
namespace {

Value flag_value(bool flag) { return {flag ? "true" : "false", false}; }

template <typename Object>
Arguments declared_settings(const Object& object, const Object& other, const std::string& default_type) {
  Arguments settings = object.arguments;
  settings["type"] = {object.type.empty() ? default_type : object.type};
  settings["durable"] = flag_value(object.durable);
  settings["auto-delete"] = flag_value(object.auto_delete);
  std::erase_if(settings, [&](const auto& setting) {
    return is_unknown(object.unknown, setting.first) || is_unknown(other.unknown, setting.first);
  });
  return settings;
}

template <typename Object, typename SettingsOf>
void note_if_different(Topology& topology, std::string kind, const Object& kept, const Object& dropped,
                       SettingsOf settings_of) {
  if (!kept.declared_at || !dropped.declared_at) return;
  auto differences = disagreements(settings_of(kept, dropped), settings_of(dropped, kept));
  if (differences.empty()) return;
  topology.redeclarations.push_back({std::move(kind), kept.vhost, kept.name, kept.declared_at,
                                     dropped.declared_at, std::move(differences)});
}

}  // namespace

std::vector<std::string> disagreements(const Arguments& kept, const Arguments& dropped) {
  const auto shown = [](const std::string& key, const Value* value) {
    return value == nullptr ? "none" : typed_text(without_secrets(key, *value));
  };
  Arguments all = kept;
  all.insert(dropped.begin(), dropped.end());
  std::vector<std::string> lines;
  for (const auto& [key, any] : all) {
    const Value* first = find_value(kept, key);
    const Value* second = find_value(dropped, key);
    if (first == nullptr || second == nullptr || *first != *second)
      lines.push_back(fmt::format("{}: {}, but {}", key, shown(key, first), shown(key, second)));
  }
  return lines;
}

void note_redeclaration(Topology& topology, const Exchange& kept, const Exchange& dropped) {
  note_if_different(topology, "exchange", kept, dropped, [](const Exchange& exchange, const Exchange& other) {
    Arguments settings = declared_settings(exchange, other, "direct");
    settings["internal"] = flag_value(exchange.internal);
    return settings;
  });
}

void note_redeclaration(Topology& topology, const Queue& kept, const Queue& dropped) {
  const auto given = topology.default_queue_types.find(kept.vhost);
  const bool has_default = given != topology.default_queue_types.end() && !given->second.empty();
  note_if_different(topology, "queue", kept, dropped, [&](const Queue& queue, const Queue& other) {
    return declared_settings(queue, other, has_default ? given->second : "classic");
  });
}

void note_redeclaration(Topology& topology, const Policy& kept, const Policy& dropped, std::string kind) {
  note_if_different(topology, std::move(kind), kept, dropped, [](const Policy& policy, const Policy&) {
    Arguments settings = policy.definition;
    settings["pattern"] = {policy.pattern};
    settings["apply-to"] = {policy.apply_to};
    settings["priority"] = {std::to_string(policy.priority), false};
    return settings;
  });
}

}  // namespace rabbitmq_graph
