#include "sources/rabbitmq/definitions.hpp"

#include <algorithm>
#include <array>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/parse/json_document.hpp"
#include "sources/rabbitmq/declarations.hpp"
#include "sources/rabbitmq/lavinmq.hpp"
#include "sources/rabbitmq/omissions.hpp"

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
  fill(topology.topic_permissions);
}

std::string version_in(const Json& top) {
  const Json& version = member(top, top.contains("rabbitmq_version") ? "rabbitmq_version" : "rabbit_version");
  return version.is_string() ? version.get<std::string>() : version.dump();
}

}  // namespace

Topology read_definitions(const Document& document, const std::string& default_vhost) {
  Topology topology{.origin = Origin::definitions};
  const FilePlace file = FilePlace::in(document.name);
  std::vector<std::pair<Json, std::size_t>> parameters;
  OmissionList omissions;
  const Json top = for_each_placed_row(document, [&](std::string_view section, Json& row, std::size_t line) {
    omissions.note_row(section, row, file.at(line));
    if (std::ranges::count(definitions_sections, section) == 0) return;
    if (!row.is_object())
      throw Error("each item of \"{}\" must be an object, not {}", section, row.type_name());
    if (section == "parameters") return void(parameters.emplace_back(std::move(row), line));
    declare_row(topology, section, row, "", file.at(line));
  });

  FilePlace place = file;
  try {
    check_sections(top);
    const std::string vhost = text_of(top, "original_vhost_name", default_vhost);
    if (vhost.empty()) throw Error("its vhost's name is empty; the default one is \"/\"");
    fill_in_vhost(topology, vhost);
    topology.omissions = std::move(omissions).finish(vhost);
    if (top.contains("lavinmq_version")) translate_lavinmq(topology);
    topology.broker_version = parse_broker_version(version_in(top));
    topology.default_queue_types.try_emplace(vhost, default_queue_type(top));
    for (const auto& [row, line] : parameters)
      declare_row(topology, "parameters", row, vhost, place = file.at(line));
    topology.normalise();
    if (topology.vhosts.empty()) topology.vhosts.push_back(vhost);
  } catch (const Error& error) {
    throw Error("{}: {}", place.text(), error.what());
  }
  if (!top.contains("vhosts")) topology.unseen.push_back({Aspect::vhosts});
  if (!top.contains("topic_permissions")) topology.unseen.push_back({Aspect::topic_permissions});
  if (!top.contains("permissions")) topology.unseen.push_back({Aspect::permissions});
  finish_declarations(topology, "a definitions file");
  return topology;
}

}  // namespace rabbitmq_graph
