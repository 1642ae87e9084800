#include "sources/stored_senders.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rabbitmq_graph/model/temporary_names.hpp"
#include "rabbitmq_graph/support/pattern.hpp"

namespace rabbitmq_graph {
namespace {

/// RabbitMQ calls a connection `10.0.0.7:4121 -> 10.0.0.1:5672`.
std::string peer_host_in(const std::string& socket_name) {
  static const Pattern peer(R"(^\[?(.+?)\]?:\d+ -> )");
  const auto found = peer.groups(socket_name);
  return found ? (*found)[1] : "";
}

Ref with_pattern(Ref object) {
  object.name = temporary_pattern(object.name, true).value_or(object.name);
  return object;
}

}  // namespace

StoredSenders::StoredSenders(const Database& store, const Topology& topology, const ApplicationRules& rules)
    : topology_(topology), rules_(rules) {
  for (const Queue& queue : topology.queues) {
    if (!queue.temporary) continue;
    folded_queues_[{Kind::queue, queue.vhost, queue.name.substr(0, queue.name.find(" ("))}].push_back(
        {Kind::queue, queue.vhost, queue.name});
  }
  for (const Binding& binding : topology.bindings) {
    if (binding.destination != binding.source + "-*") continue;
    folded_queues_[{Kind::queue, binding.vhost, binding.source + "-" + binding.routing_key}] = {
        {Kind::queue, binding.vhost, binding.destination}};
  }
  for (const Consumer& consumer : topology.consumers) {
    consumers_.emplace(consumer.source, &consumer);
    readers_by_account_[consumer.account].emplace(consumer.application.name, consumer.application);
  }

  Database::Statement row =
      store.prepare(fmt::format("SELECT publishers.id, broker, vhost, application, named_by, connection, "
                                "connection_name, account, {} "
                                "FROM publishers JOIN runs ON runs.id = publishers.run",
                                store.number("PRAGMA user_version") == 1 ? "'', '[]'" : "product, consumes")
                        .c_str());
  Database::Statement item = store.prepare("SELECT value FROM json_each(?)");
  while (row.step()) {
    const Client client{.connection_name = row.text(6),
                        .account = row.text(7),
                        .properties = {{"product", row.text(8)}},
                        .vhost = row.text(2),
                        .peer_host = peer_host_in(row.text(5))};
    std::vector<Ref> consumed;
    const std::string queues = row.text(9);
    for (item.with(queues); item.step();) consumed.push_back({Kind::queue, client.vhost, item.text(0)});
    const Application application = application_of(
        client, consumed, {row.text(3), parse_enum<Naming>(row.text(4)).value_or(Naming::none)});
    by_publisher_[row.integer(0)] =
        &*senders_.insert({row.text(1) == name_of(Origin::activemq), client.vhost, application}).first;
    for (const Ref& queue : consumed) {
      for (const Consumer* consumer : consumers_of(queue, client.account)) {
        if (consumer->application.name == application.name) reply_queues_[queue] = consumer->source;
      }
    }
  }
}

const StoredSender* StoredSenders::find(std::int64_t publisher) const {
  const auto found = by_publisher_.find(publisher);
  return found == by_publisher_.end() ? nullptr : found->second;
}

Ref StoredSenders::folded(const Ref& object) const {
  if (topology_.has(object)) return object;
  if (const auto own = reply_queues_.find(object); own != reply_queues_.end()) return own->second;
  Ref pattern = with_pattern(object);
  const auto owned = folded_queues_.find(pattern);
  return owned != folded_queues_.end() && owned->second.size() == 1 ? owned->second.front() : pattern;
}

/// The account's consumers of whatever that queue may have been folded into.
std::vector<const Consumer*> StoredSenders::consumers_of(const Ref& queue, const std::string& account) const {
  const auto owned = topology_.has(queue) ? folded_queues_.end() : folded_queues_.find(with_pattern(queue));
  const std::string stable = stable_account(account);
  std::vector<const Consumer*> found;
  for (const Ref& candidate : owned == folded_queues_.end() ? std::vector{queue} : owned->second) {
    for (auto [each, end] = consumers_.equal_range(candidate); each != end; ++each) {
      if (each->second->account == stable) found.push_back(each->second);
    }
  }
  return found;
}

Application StoredSenders::application_of(const Client& client, const std::vector<Ref>& consumed,
                                          Application stored) const {
  // Only a queue with a lasting name tells: another client's generated queue has the same pattern.
  std::map<std::string, Application> readers;
  for (const Ref& queue : consumed) {
    if (with_pattern(queue) != queue) continue;
    for (const Consumer* consumer : consumers_of(queue, client.account))
      readers.emplace(consumer->application.name, consumer->application);
  }
  if (readers.size() == 1) {
    const Application& reader = readers.begin()->second;
    // Two names that clients gave themselves are two applications, of which one was not running.
    if (is_guess(stored) || is_guess(reader) || reader.named_by == Naming::notes) return reader;
  }

  Client reading = client;
  for (const ApplicationRule& rule : rules_) {
    const auto applies_on = [&](const Ref& queue) {
      reading.queue = queue.name;
      return rule.applies_to(reading);
    };
    if (rule.applies_to(client) || std::ranges::any_of(consumed, applies_on))
      return {rule.name, Naming::notes};
  }

  const auto of_account = readers_by_account_.find(stable_account(client.account));
  if (stored.named_by != Naming::account || of_account == readers_by_account_.end()) return stored;
  const auto& others = of_account->second;
  if (others.contains(stored.name)) return stored;
  // The tap took the account for one program. The topology may know its name, or know that it is several.
  if (others.size() > 1) return {};
  return others.begin()->second.named_by == Naming::notes ? others.begin()->second : stored;
}

}  // namespace rabbitmq_graph
