#include "sources/gem_snapshot.hpp"

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/parse/json_document.hpp"

namespace rabbitmq_graph {

Topology read_gem_snapshot(const Document& document, const ApplicationRules& rules) {
  // The gem pools all vhosts, and keeps no exchange and no setting.
  const std::string vhost = "/";
  Topology topology{.origin = Origin::gem, .vhosts = {vhost}};
  topology.unseen = {{Aspect::vhosts},           {Aspect::exchanges}, {Aspect::settings},
                     {Aspect::connections},      {Aspect::links},     {Aspect::permissions},
                     {Aspect::operator_policies}};
  for_each_row(document, [&](std::string_view, const Json& row) {
    if (!row.contains("queue_name") && (row.contains("vhost") || row.contains("name"))) {
      throw Error(
          "this looks like a saved list of the management API, which is only one part of a topology; save "
          "/api/definitions, or give the broker as --url");
    }
    if (member(row, "queue_name").is_null()) {
      throw Error(
          "\"queue_name\" is missing; a JSON list is read as the gem's snapshot, in which each item has one");
    }
    const std::string queue = text_of(row, "queue_name");
    // A queue's rows come together, and `normalise` would have to sort each repeat.
    if (topology.queues.empty() || topology.queues.back().name != queue)
      topology.queues.push_back({vhost, queue});
    if (std::string key = text_of(row, "routing_key"); !key.empty()) {
      topology.bindings.push_back({vhost, "", Kind::queue, queue, std::move(key)});
    }
    if (!member(row, "consumer_tag").is_null()) {
      topology.consumers.push_back(
          {{Kind::queue, vhost, queue}, name_application({text_of(row, "consumer_tag")}, rules)});
    }
  });
  if (topology.queues.empty()) throw Error("{} is an empty list, with nothing of a topology", document.name);
  topology.normalise();
  return topology;
}

}  // namespace rabbitmq_graph
