#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "rabbitmq_graph/io/sqlite.hpp"
#include "rabbitmq_graph/model/application_names.hpp"

namespace rabbitmq_graph {

/// An application in one vhost, however many connections it had.
struct StoredSender {
  bool on_activemq = false;
  std::string vhost;
  Application application;
  auto operator<=>(const StoredSender&) const = default;
};

/// The publishers of a tap store, each under the name that the topology knows it by. A connection that also
/// consumed is that queue's consumer, whatever has named it since.
class StoredSenders {
 public:
  StoredSenders(const Database& store, const Topology& topology, const ApplicationRules& rules);

  /// Null for a row that the store lacks. Equal senders have one address.
  const StoredSender* find(std::int64_t publisher) const;

  /// An object as the topology has it. Generated names are a pattern there, perhaps with their owner, as in
  /// `amq.gen-* (dashboard)`, and a super stream's partitions are one queue.
  Ref folded(const Ref& object) const;

 private:
  std::vector<const Consumer*> consumers_of(const Ref& queue, const std::string& account) const;
  Application application_of(const Client& client, const std::vector<Ref>& consumed,
                             Application stored) const;

  const Topology& topology_;
  const ApplicationRules& rules_;
  std::map<Ref, std::vector<Ref>> folded_queues_;  ///< By pattern, or by a partition's name.
  std::multimap<Ref, const Consumer*> consumers_;
  std::map<std::string, std::map<std::string, Application>> readers_by_account_;
  std::map<Ref, Ref> reply_queues_;  ///< The folded names of the generated queues that publishers read.
  std::set<StoredSender> senders_;
  std::unordered_map<std::int64_t, const StoredSender*> by_publisher_;
};

}  // namespace rabbitmq_graph
