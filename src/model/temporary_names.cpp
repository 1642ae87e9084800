#include "rabbitmq_graph/model/temporary_names.hpp"

#include <algorithm>
#include <set>

#include "model/name_rules.hpp"
#include "model/renaming.hpp"
#include "rabbitmq_graph/model/guessed_names.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

const NameRules& library_rules() {
  static const NameRules rules{
      {R"((?s)^(amq\.(?:gen-|dyn-|dyn\.gen-|rabbitmq\.reply-to\.)).+)", "$1*"},  // the broker's own
      {R"(^(spring\.gen-|stomp-subscription-|.+\.anonymous\.)(?=.*[A-Z0-9])<R22>$)", "$1*"},  // Spring, STOMP
      {R"(^[^_]+_(.+_(?:bus|endpoint)_)[ybndrfg8ejkmcpqxot1uwisza345h769]{26}$)", "*_$1*"},   // MassTransit
      {R"(^((?:.+_)?(?:Instance|bus|endpoint)_)[ybndrfg8ejkmcpqxot1uwisza345h769]{26}$)", "$1*"},
      {R"(^(easynetq\.response\.|celeryev\.|bcast\.|.+:)<UUID>$)", "$1*"},  // EasyNetQ, Celery, Rascal
      {R"(^<UUID>(\.reply\.celery\.pidbox|:.+)$)", "*$1"},                  // Celery, Rascal
      {R"(^<UUID>$)", "generated-*"},                                       // Celery's results, Spring
      {R"(^([^@]+@).+(\.celery\.pidbox|\.dq2)$)", "$1*$2"},                 // Celery
      {R"(^(amq_|reply_|.+_fanout_)(?:<H32>|[^:]+:[^:]+:\d+)$)", "$1*"},    // aio-pika, oslo.messaging
      {R"(^(mqtt-subscription-)(?=.*[A-Z])<R22>(qos[01])$)", "$1*$2"},      // MQTT without a client id
      {R"(^(mqtt-subscription-)<MQTT>(qos[01])$)", "$1*$2"},                // ...or with its library's
      {R"(^(delay_.+_)\d+(_delay|_retry)$)", "$1*$2"},                      // Symfony
  };
  return rules;
}

const NameRules& id_rules() {
  static const NameRules rules{{"<UUID>|<H32>|<DOCKER>", "*"}, {"<POD>", "-*"}};
  return rules;
}

template <typename Object>
bool is_short_lived(const Object& object) {
  return !object.durable || object.auto_delete || object.arguments.contains("x-expires");
}

/// Marks the queues and exchanges that have generated names, and gives their patterns.
NewNames mark_instances(Topology& topology) {
  NewNames patterns;
  const auto mark = [&](Kind kind, auto& object, bool short_lived) {
    const auto pattern = object.temporary ? std::nullopt : temporary_pattern(object.name, short_lived);
    if (!pattern) return;
    object.temporary = true;
    patterns.emplace(Ref{kind, object.vhost, object.name}, *pattern);
  };
  for (auto& exchange : topology.exchanges) mark(Kind::exchange, exchange, is_short_lived(exchange));
  for (auto& queue : topology.queues) mark(Kind::queue, queue, queue.exclusive || is_short_lived(queue));
  return patterns;
}

/// Reply queues are often bound by their own name, or by another id of their instance.
std::string stable_key(const std::string& key, const std::string& destination) {
  const std::string pattern = temporary_pattern(destination, true).value_or(destination);
  const std::string folded = replace_all(key, destination, pattern);
  return temporary_pattern(folded, true).value_or(folded);
}

/// What one per-instance queue has around it.
struct Instance {
  bool is_consumed = false;
  std::set<std::string> owners;
  std::set<std::string> exchanges;                       ///< Those with lasting names.
  std::set<std::pair<std::string, std::string>> routes;  ///< Each binding's exchange and key, as patterns.
};

/// Also takes the ids out of their bindings' keys.
std::map<Ref, Instance> survey_instances(Topology& topology, const NewNames& patterns) {
  std::map<Ref, Instance> instances;
  for (const auto& entry : patterns) {
    if (entry.first.kind == Kind::queue) instances[entry.first];
  }
  for (const auto& consumer : topology.consumers) {
    const auto instance = instances.find(consumer.source);
    if (instance == instances.end()) continue;
    instance->second.is_consumed = true;
    const auto& [name, named_by] = consumer.application;
    if (named_by != Naming::none && !name.starts_with(subscriber_prefix))
      instance->second.owners.insert(name);
  }
  for (auto& binding : topology.bindings) {
    const Ref destination{binding.destination_kind, binding.vhost, binding.destination};
    if (!patterns.contains(destination)) continue;
    binding.routing_key = stable_key(binding.routing_key, destination.name);
    for (auto& argument : binding.arguments)
      argument.second.text = stable_key(argument.second.text, destination.name);
    if (destination.kind != Kind::queue || binding.source.empty()) continue;
    const auto source = patterns.find({Kind::exchange, binding.vhost, binding.source});
    Instance& instance = instances[destination];
    instance.routes.emplace(source == patterns.end() ? binding.source : source->second, binding.routing_key);
    if (source == patterns.end()) instance.exchanges.insert(binding.source);
  }
  return instances;
}

/// Queues that outlive their process, as oslo.messaging's do, or that a client is only setting up. Nobody
/// reads them, and working queues of their pattern have all the bindings that they have.
std::set<Ref> abandoned_instances(const std::map<Ref, Instance>& instances, const NewNames& patterns) {
  using Family = std::pair<std::string, std::string>;
  std::map<Family, std::set<std::pair<std::string, std::string>>> consumed_routes;
  std::set<Family> in_use;
  for (const auto& [queue, instance] : instances) {
    const Family family{queue.vhost, patterns.at(queue)};
    if (instance.is_consumed) consumed_routes[family].insert(instance.routes.begin(), instance.routes.end());
    if (instance.is_consumed || !instance.routes.empty()) in_use.insert(family);
  }
  std::set<Ref> found;
  for (const auto& [queue, instance] : instances) {
    const Family family{queue.vhost, patterns.at(queue)};
    const auto is_served = [&](const auto& route) { return consumed_routes[family].contains(route); };
    if (!instance.is_consumed && in_use.contains(family) && std::ranges::all_of(instance.routes, is_served))
      found.insert(queue);
  }
  return found;
}

/// A queue's owner is whoever consumes it. Where nothing names them, its exchanges keep unrelated queues
/// apart.
std::string owner_suffix(const Instance& instance) {
  const auto& names = instance.owners.empty() ? instance.exchanges : instance.owners;
  if (names.empty()) return "";
  return (instance.owners.empty() ? " (on " : " (") + join({names.begin(), names.end()}, ", ") + ")";
}

std::set<Ref> idle_instances(const Topology& topology, const std::set<Ref>& consumed) {
  std::set<Ref> idle;
  for (const Queue& queue : topology.queues) {
    if (!queue.temporary && !queue.exclusive) continue;
    Ref ref{Kind::queue, queue.vhost, queue.name};
    if (!consumed.contains(ref)) idle.insert(std::move(ref));
  }
  return idle;
}

}  // namespace

std::optional<std::string> temporary_pattern(std::string_view name, bool short_lived) {
  auto pattern = library_rules().apply_first(name);
  if (!pattern && !short_lived && !name.starts_with("mqtt-")) return std::nullopt;
  std::string folded = id_rules().apply_all(pattern ? std::string_view(*pattern) : name);
  return pattern || folded != name ? std::optional(std::move(folded)) : std::nullopt;
}

void fold_temporary_names(Topology& topology) {
  NewNames names = mark_instances(topology);
  if (!names.empty()) {
    const std::map<Ref, Instance> instances = survey_instances(topology, names);
    remove_queues(topology, abandoned_instances(instances, names));
    for (const auto& [queue, instance] : instances) names[queue] += owner_suffix(instance);
  }
  names.merge(super_stream_partitions(topology.bindings));
  if (!names.empty()) rename_objects(topology, names);
}

void forget_idle_instances(Topology& before, Topology& after) {
  std::set<Ref> consumed;
  for (const Topology* side : {&before, &after}) {
    for (const Consumer& consumer : side->consumers) consumed.insert(consumer.source);
  }
  for (Topology* side : {&before, &after}) remove_queues(*side, idle_instances(*side, consumed));
}

}  // namespace rabbitmq_graph
