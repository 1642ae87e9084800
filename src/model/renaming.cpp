#include "model/renaming.hpp"

#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

/// Returns whether there is a new name.
bool take_new_name(const NewNames& names, Kind kind, const std::string& vhost, std::string& name) {
  const auto found = names.find({kind, vhost, name});
  if (found != names.end()) name = found->second;
  return found != names.end();
}

void take_new_name(const NewNames& names, Ref& ref) { take_new_name(names, ref.kind, ref.vhost, ref.name); }

void rename_stats(Topology& topology, const NewNames& names) {
  std::map<Ref, Stats> folded;
  for (const auto& [old_ref, stats] : topology.stats) {
    Ref ref = old_ref;
    take_new_name(names, ref);
    const auto [entry, is_first] = folded.try_emplace(ref, stats);
    if (!is_first) entry->second.add(stats);
  }
  topology.stats = std::move(folded);
}

/// Objects that become one may differ in their settings. The least of them stands for all, so that the choice
/// does not depend on their random names.
template <typename Object>
void rename_each(std::vector<Object>& objects, Kind kind, const NewNames& names) {
  std::set<Object> folded;
  std::vector<Object> kept;
  for (auto& object : objects) {
    const std::string name = object.name;
    if (!take_new_name(names, kind, object.vhost, object.name)) {
      kept.push_back(std::move(object));
      continue;
    }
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

void rename_objects(Topology& topology, const NewNames& names) {
  if (!names.empty()) {
    rename_each(topology.exchanges, Kind::exchange, names);
    rename_each(topology.queues, Kind::queue, names);
    for (auto& binding : topology.bindings) {
      take_new_name(names, Kind::exchange, binding.vhost, binding.source);
      take_new_name(names, binding.destination_kind, binding.vhost, binding.destination);
    }
    for (auto& consumer : topology.consumers) take_new_name(names, consumer.source);
    for (auto& publisher : topology.publishers) take_new_name(names, publisher.target);
    for (auto& component : topology.components) take_new_name(names, component.ref);
    for (auto& link : topology.links) {
      take_new_name(names, link.from);
      take_new_name(names, link.to);
    }
    rename_stats(topology, names);
  }
  topology.normalise();
}

void remove_queues(Topology& topology, const std::set<Ref>& queues) {
  if (queues.empty()) return;
  const auto goes = [&](const Ref& ref) { return queues.contains(ref); };
  std::erase_if(topology.queues, [&](const Queue& queue) {
    return goes({Kind::queue, queue.vhost, queue.name});
  });
  std::erase_if(topology.bindings, [&](const Binding& binding) {
    return goes({binding.destination_kind, binding.vhost, binding.destination});
  });
  std::erase_if(topology.consumers, [&](const Consumer& consumer) { return goes(consumer.source); });
  std::erase_if(topology.publishers, [&](const Publisher& publisher) { return goes(publisher.target); });
  std::erase_if(topology.stats, [&](const auto& entry) { return goes(entry.first); });
}

NewNames super_stream_partitions(const std::vector<Binding>& bindings) {
  NewNames names;
  for (const Binding& binding : bindings) {
    if (binding.destination_kind == Kind::queue && binding.arguments.contains("x-stream-partition-order"))
      names[{Kind::queue, binding.vhost, binding.destination}] = binding.source + "-*";
  }
  return names;
}

}  // namespace rabbitmq_graph
