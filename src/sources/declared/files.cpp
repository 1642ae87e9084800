#include "sources/declared/files.hpp"

#include "rabbitmq_graph/model/merge.hpp"
#include "sources/rabbitmq/declarations.hpp"

namespace rabbitmq_graph {

const Json& object_of(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  if (!value.is_null() && !value.is_object())
    throw Error("\"{}\" must be an object, not {}", key, value.type_name());
  return value;
}

const Json& list_of(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  if (!value.is_null() && !value.is_array())
    throw Error("\"{}\" must be a list, not {}", key, value.type_name());
  return value;
}

bool has_helm_action(std::string_view text) {
  static const Pattern action(
      R"(\{\{-?[ (]{0,9}(?:[.$]\w|\. |/\*|(?:include|template|tpl|if|range|with|define|printf|default|required|toYaml) ))");
  return action.matches(text);
}

void fail_unrendered(const std::string& place) {
  throw Error(
      "{} is a Helm template, not yet rendered; run: helm template CHART | rabbitmq-graph --read-topology=-",
      place);
}

const ParsedValues& rendered_values(const InputFile& file) try {
  return file.values();
} catch (const Error&) {
  // Rendered manifests may hold another program's templates, and then the error is the parser's.
  static const Pattern chart_action(
      R"(\{\{[^{}\n]{0,200}?(?:\.Values|\.Release|\.Chart|\.Files|include ")|(?m)^\{\{)");
  if (chart_action.matches(file.document().text)) fail_unrendered(file.document().name);
  throw;
}

void finish_managed_declarations(Topology& topology, std::string_view what) {
  topology.origin = Origin::definitions;
  for (const Permission& permission : topology.permissions) topology.vhosts.push_back(permission.vhost);
  // These tools insist on URIs, so one that is absent lies in a Secret or is not known yet.
  LinkParameters& links = topology.link_parameters;
  for (const auto& shovel : links.shovels) links.sure_of_uris.insert(shovel.first);
  for (const auto& upstream : links.upstreams) links.sure_of_uris.insert(upstream.first);
  for (const auto& name : links.sure_of_uris) topology.vhosts.push_back(name.first);
  topology.unseen.push_back({Aspect::vhosts});
  topology.unseen.push_back({Aspect::accounts});
  if (topology.permissions.empty()) topology.unseen.push_back({Aspect::permissions});
  if (topology.topic_permissions.empty()) topology.unseen.push_back({Aspect::topic_permissions});
  finish_declarations(topology, what);
}

// Each merge sorts all that it holds, so they go in pairs, and not one by one onto a growing pile.
Topology merge_all(std::vector<Topology> parts) {
  for (std::size_t step = 1; step < parts.size(); step *= 2) {
    for (std::size_t i = 0; i + step < parts.size(); i += 2 * step)
      merge(parts[i], std::move(parts[i + step]));
  }
  return std::move(parts.front());
}

}  // namespace rabbitmq_graph
