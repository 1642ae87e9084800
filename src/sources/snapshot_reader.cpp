#include <cstdlib>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/file_roles.hpp"
#include "rabbitmq_graph/model/policies.hpp"
#include "rabbitmq_graph/parse/json_document.hpp"
#include "rabbitmq_graph/sources/snapshot.hpp"
#include "sources/rabbitmq/rows.hpp"

namespace rabbitmq_graph {
namespace {

template <typename Enum>
Enum enum_of(const Json& row, std::string_view key) {
  const std::string name = required_text(row, key);
  const auto value = parse_enum<Enum>(name);
  if (!value) throw Error("\"{}\" cannot be \"{}\"", key, name);
  return *value;
}

Ref ref_of(const Json& row, const std::string& prefix = "") {
  const Kind kind = enum_of<Kind>(row, prefix + "kind");
  return {kind, lives_in_vhost(kind) ? text_of(row, prefix + "vhost") : "",
          required_text(row, prefix + "name")};
}

Application application_of(const Json& row) {
  return {required_text(row, "application"), enum_of<Naming>(row, "named_by")};
}

Component component_of(const Json& row) {
  Component component{ref_of(row),
                      text_of(row, "label"),
                      text_of(row, "type"),
                      text_of(row, "description"),
                      text_of(row, "format"),
                      {},
                      text_of(row, "owner")};
  for (const auto& caption : member(row, "captions")) {
    if (!caption.is_string()) throw Error("\"captions\" must be a list of text");
    component.captions.push_back(caption.get<std::string>());
  }
  return component;
}

void add_row(Topology& topology, std::string_view section, const Json& row) {
  if (section == "bindings") {
    topology.bindings.push_back(read_binding(row, "/"));
  } else if (section == "vhosts") {
    topology.vhosts.push_back(required_text(row, "name"));
  } else if (section == "topics") {
    topology.topics.push_back(
        {required_text(row, "vhost"), required_text(row, "name"), flag_of(row, "temporary")});
  } else if (section == "consumers") {
    topology.consumers.push_back(
        {ref_of(row), application_of(row), text_of(row, "user"), text_of(row, "label")});
  } else if (section == "publishers") {
    const auto key = row.contains("routing_key") ? std::optional(text_of(row, "routing_key")) : std::nullopt;
    topology.publishers.push_back({ref_of(row), application_of(row), key, flag_of(row, "unroutable")});
  } else if (section == "links") {
    topology.links.push_back({enum_of<ConnectionKind>(row, "kind"), ref_of(row, "from_"), ref_of(row, "to_"),
                              text_of(row, "label"), text_of(row, "name"), arguments_of(row, "settings")});
  } else if (section == "components") {
    topology.components.push_back(component_of(row));
  } else if (section == "unseen") {
    topology.unseen.push_back(
        {enum_of<Aspect>(row, "aspect"), text_of(row, "vhost"), text_of(row, "reason")});
  } else if (!add_rabbitmq_row(topology, section, row, "/")) {
    throw Error("a snapshot has no list \"{}\"", section);
  }
}

/// Comes before the rows are read, since a later format's rows may not make sense.
long version_of(const Document& document) {
  const std::size_t value = document.text.find(':', document.text.find(snapshot_key)) + 1;
  const long version = std::strtol(document.text.c_str() + value, nullptr, 10);
  if (version > snapshot_version) {
    throw Error("{} is a snapshot of format {}, and this program reads up to {}; upgrade rabbitmq-graph",
                document.name, version, snapshot_version);
  }
  if (version < 1) throw Error("{}: \"{}\" must be a version number", document.place(value), snapshot_key);
  return version;
}

void migrate_from_format_1(Topology& topology) {
  if (topology.origin != Origin::activemq)
    topology.unseen.insert(topology.unseen.end(), {{Aspect::operator_policies}, {Aspect::topic_permissions}});
  // Format 1 gave a definitions file's queues even the policies that their type does not support.
  if (topology.origin == Origin::definitions) apply_policies(topology);
}

}  // namespace

Topology read_snapshot(const Document& document) {
  const long version = version_of(document);
  recognise_as_snapshot(document.name);
  Topology topology{.resolved = Resolved::all};
  const Json top = for_each_row(
      document, [&](std::string_view section, const Json& row) { add_row(topology, section, row); });
  try {
    topology.origin = enum_of<Origin>(top, "origin");
    topology.broker_version = parse_broker_version(text_of(top, "broker_version"));
    for (const auto& item : top.items()) {
      if (item.value().is_array() || item.key() == "origin" || item.key() == "broker_version" ||
          item.key() == snapshot_key)
        continue;
      throw Error("\"{}\" must be a list, not {}", item.key(), item.value().type_name());
    }
  } catch (const Error& error) {
    throw Error("{}: {}", document.name, error.what());
  }
  if (version == 1) migrate_from_format_1(topology);
  topology.normalise();
  return topology;
}

}  // namespace rabbitmq_graph
