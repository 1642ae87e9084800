#include "rabbitmq_graph/model/temporary_names.hpp"

#include <set>

#include "model/name_rules.hpp"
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
      {R"(^<UUID>(\.reply\.celery\.pidbox|:.+|)$)", "*$1"},                 // Celery, Spring, Rascal
      {R"(^([^@]+@).+(\.celery\.pidbox|\.dq2)$)", "$1*$2"},                 // Celery
      {R"(^(amq_|reply_|.+_fanout_)(?:<H32>|[^:]+:[^:]+:\d+)$)", "$1*"},    // aio-pika, oslo.messaging
      {R"(^(mqtt-subscription-)(?=.*[A-Z])<R22>(qos[01])$)", "$1*$2"},      // MQTT without a client id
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

/// New names by old, for queues and exchanges.
class Renames {
 public:
  explicit Renames(const Topology& topology) {
    for (const auto& exchange : topology.exchanges) {
      if (!exchange.temporary) add({Kind::exchange, exchange.vhost, exchange.name}, is_short_lived(exchange));
    }
    for (const auto& queue : topology.queues) {
      if (!queue.temporary)
        add({Kind::queue, queue.vhost, queue.name}, queue.exclusive || is_short_lived(queue));
    }
    if (!names_.empty()) add_owners(topology);
  }

  bool empty() const { return names_.empty(); }

  /// Returns whether it changed the name.
  bool apply(Kind kind, const std::string& vhost, std::string& name) const {
    const auto found = names_.find({kind, vhost, name});
    if (found == names_.end()) return false;
    name = found->second;
    return true;
  }

  bool apply(Ref& ref) const { return apply(ref.kind, ref.vhost, ref.name); }

 private:
  void add(Ref ref, bool short_lived) {
    if (auto pattern = temporary_pattern(ref.name, short_lived)) names_.emplace(std::move(ref), *pattern);
  }

  /// A queue's owner is whoever consumes it. Where nothing names them, its exchanges keep unrelated queues
  /// apart.
  void add_owners(const Topology& topology) {
    std::map<Ref, std::set<std::string>> consumers;
    std::map<Ref, std::set<std::string>> sources;
    for (const auto& consumer : topology.consumers) {
      if (consumer.application.named_by != Naming::none && names_.contains(consumer.source)) {
        consumers[consumer.source].insert(consumer.application.name);
      }
    }
    for (const auto& binding : topology.bindings) {
      const Ref queue{binding.destination_kind, binding.vhost, binding.destination};
      if (queue.kind != Kind::queue || binding.source.empty() || !names_.contains(queue)) continue;
      if (!names_.contains({Kind::exchange, binding.vhost, binding.source}))
        sources[queue].insert(binding.source);
    }
    for (auto& [ref, name] : names_) {
      const bool consumed = consumers.contains(ref);
      const auto& owners = consumed ? consumers[ref] : sources[ref];
      if (owners.empty()) continue;
      name += (consumed ? " (" : " (on ") + join({owners.begin(), owners.end()}, ", ") + ")";
    }
  }

  std::map<Ref, std::string> names_;
};

/// Reply queues are often bound by their own name, or by another id of their instance.
std::string stable_key(const std::string& key, const std::string& destination) {
  const std::string pattern = temporary_pattern(destination, true).value_or(destination);
  const std::string folded = replace_all(key, destination, pattern);
  return temporary_pattern(folded, true).value_or(folded);
}

void rename_bindings(Topology& topology, const Renames& renames) {
  for (auto& binding : topology.bindings) {
    renames.apply(Kind::exchange, binding.vhost, binding.source);
    const std::string destination = binding.destination;
    if (!renames.apply(binding.destination_kind, binding.vhost, binding.destination)) continue;
    binding.routing_key = stable_key(binding.routing_key, destination);
    for (auto& argument : binding.arguments)
      argument.second.text = stable_key(argument.second.text, destination);
  }
}

void rename_stats(Topology& topology, const Renames& renames) {
  const auto add = [](auto& sum, const auto& more) {
    if (more) sum = sum.value_or(0) + *more;
  };
  std::map<Ref, Stats> folded;
  for (const auto& [old_ref, stats] : topology.stats) {
    Ref ref = old_ref;
    renames.apply(ref);
    Stats& sum = folded[ref];
    add(sum.messages, stats.messages);
    add(sum.consumers, stats.consumers);
    add(sum.rate_in, stats.rate_in);
    add(sum.rate_out, stats.rate_out);
  }
  topology.stats = std::move(folded);
}

/// Instances may differ in their settings. The least of them stands for all, so that the choice does not
/// depend on their random names.
template <typename Object>
void rename_objects(std::vector<Object>& objects, Kind kind, const Renames& renames) {
  std::set<Object> folded;
  std::vector<Object> kept;
  for (auto& object : objects) {
    const std::string name = object.name;
    if (!renames.apply(kind, object.vhost, object.name)) {
      kept.push_back(std::move(object));
      continue;
    }
    object.temporary = true;
    for (auto& argument : object.arguments) {
      if (argument.second.is_string)
        argument.second.text = replace_all(argument.second.text, name, object.name);
    }
    folded.insert(std::move(object));
  }
  kept.insert(kept.end(), folded.begin(), folded.end());
  objects = std::move(kept);
}

}  // namespace

std::optional<std::string> temporary_pattern(std::string_view name, bool short_lived) {
  auto pattern = library_rules().apply_first(name);
  if (!pattern && !short_lived && !name.starts_with("mqtt-")) return std::nullopt;
  std::string folded = id_rules().apply_all(pattern ? std::string_view(*pattern) : name);
  return pattern || folded != name ? std::optional(std::move(folded)) : std::nullopt;
}

void fold_temporary_names(Topology& topology) {
  const Renames renames(topology);
  if (renames.empty()) return;
  rename_objects(topology.exchanges, Kind::exchange, renames);
  rename_objects(topology.queues, Kind::queue, renames);
  rename_bindings(topology, renames);
  for (auto& consumer : topology.consumers) renames.apply(consumer.source);
  for (auto& publisher : topology.publishers) renames.apply(publisher.target);
  for (auto& link : topology.links) {
    renames.apply(link.from);
    renames.apply(link.to);
  }
  rename_stats(topology, renames);
  topology.normalise();
}

}  // namespace rabbitmq_graph
