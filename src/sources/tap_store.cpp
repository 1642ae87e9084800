#include "rabbitmq_graph/sources/tap_store.hpp"

#include <map>
#include <set>
#include <unordered_set>
#include <utility>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/sqlite.hpp"
#include "rabbitmq_graph/sources/activemq/names.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "sources/key_folder.hpp"
#include "sources/stored_senders.hpp"

namespace rabbitmq_graph {
namespace {

/// A store with an id in each row has few repeats, so only this many rows are remembered at a time.
constexpr std::size_t most_rows_remembered = 100'000;

/// What a diagram takes from a row of a store.
struct StoredMessage {
  const StoredSender* sender = nullptr;
  std::string exchange;
  std::string key;
  std::string queues;
  bool operator==(const StoredMessage&) const = default;
};

struct StoredMessageHash {
  std::size_t operator()(const StoredMessage& message) const {
    const std::hash<std::string> hash;
    return ((std::hash<const void*>()(message.sender) * 31 + hash(message.exchange)) * 31 +
            hash(message.key)) *
               31 +
           hash(message.queues);
  }
};

template <typename Item, typename Visit>
void for_each_key(const std::map<Item, KeyFolder>& folders, Visit visit) {
  for (const auto& [item, folder] : folders) {
    for (const std::string& key : folder.keys()) visit(item, key);
  }
}

class StoreReader {
 public:
  StoreReader(const Database& database, Topology& topology, const ApplicationRules& rules)
      : topology_(topology), senders_(database, topology, rules) {
    // A word that decides where a message goes must stay in its key.
    for (const Binding& binding : topology.bindings) {
      for (const std::string_view word : split(binding.routing_key, '.')) bound_words_.emplace(word);
    }
  }

  void read(const Database& database) {
    Database::Statement row =
        database.prepare("SELECT publisher, exchange, routing_key, queues FROM messages");
    Database::Statement reached = database.prepare("SELECT value FROM json_each(?)");
    std::unordered_set<StoredMessage, StoredMessageHash> known;
    while (row.step()) {
      const StoredSender* sender = senders_.find(row.integer(0));
      if (sender == nullptr) continue;
      if (known.size() == most_rows_remembered) known.clear();
      const auto [message, is_new] = known.insert({sender, row.text(1), row.text(2), row.text(3)});
      if (is_new) add(*message, reached);
    }
    if (database.number("PRAGMA user_version") > 1) read_stream_publishers(database);
    append();
  }

 private:
  void read_stream_publishers(const Database& database) {
    for (auto row = database.prepare("SELECT publisher, stream FROM stream_publishers"); row.step();) {
      if (const StoredSender* sender = senders_.find(row.integer(0)))
        add_to_queue(sender->vhost, sender->application, row.text(1), false);
    }
  }

  void add(const StoredMessage& message, Database::Statement& reached) {
    const auto& [sender, exchange, key, queues] = message;
    const auto& [on_activemq, vhost, application] = *sender;
    if (on_activemq) return add_activemq(vhost, application, exchange.empty() ? key : exchange);
    if (exchange.empty() && !key.empty()) return add_to_queue(vhost, application, key, queues == "[]");
    const Ref target = senders_.folded({Kind::exchange, vhost, exchange});
    fold(keyed_, {.target = target, .application = application, .unroutable = queues == "[]"}, key);
    // Without a broker's bindings, where the messages went is all that there is to draw.
    if (!is_alone()) return;
    if (!exchange.empty()) seen_.insert(target);
    for (reached.with(queues); reached.step();) {
      const Ref queue = senders_.folded({Kind::queue, vhost, reached.text(0)});
      seen_.insert(queue);
      fold(deliveries_, {ConnectionKind::flow, target, queue}, key);
    }
  }

  template <typename Item>
  void fold(std::map<Item, KeyFolder>& folders, const Item& item, const std::string& key) {
    folders.try_emplace(item, bound_words_).first->second.add(key);
  }

  bool is_alone() const { return topology_.origin == Origin::file; }

  void add_to_queue(const std::string& vhost, const Application& application, const std::string& key,
                    bool unroutable) {
    if (key.starts_with(direct_reply_prefix)) return;
    const Ref queue = senders_.folded({Kind::queue, vhost, key});
    // Reply queues come and go, and one that has gone, or cannot be told from others, is no fault.
    if (queue.name != key && !is_alone() && !topology_.has(queue)) return;
    if (is_alone() && !unroutable) seen_.insert(queue);
    if ((is_alone() && !unroutable) || topology_.has(queue))
      return add_queue_publisher({queue, application, {}, unroutable});
    // There is no end to the names of queues that do not exist, so they are folded as keys are.
    fold(to_absent_queues_, {{Kind::queue, vhost, ""}, application, {}, unroutable}, queue.name);
  }

  void add_queue_publisher(Publisher publisher) {
    if (publisher.unroutable) publisher.routing_key = publisher.target.name;
    publishers_.insert(std::move(publisher));
  }

  /// STOMP does not tell the broker's name, so a store may have none.
  void add_activemq(std::string broker, const Application& application, const std::string& destination) {
    if (broker.empty()) broker = only_activemq_broker();
    for (const Ref& target : parse_destinations(Kind::queue, broker, destination)) {
      destinations_.add(target);
      publishers_.insert({target, application});
    }
  }

  std::string only_activemq_broker() const {
    const bool may_be_activemq = topology_.origin == Origin::activemq || is_alone();
    return may_be_activemq && topology_.vhosts.size() == 1 ? topology_.vhosts.front()
                                                           : std::string(default_broker_name);
  }

  void append() {
    for_each_key(to_absent_queues_, [&](Publisher publisher, const std::string& queue) {
      publisher.target.name = queue;
      add_queue_publisher(std::move(publisher));
    });
    topology_.publishers.insert(topology_.publishers.end(), publishers_.begin(), publishers_.end());
    for_each_key(keyed_, [&](Publisher publisher, const std::string& key) {
      publisher.routing_key = key;
      topology_.publishers.push_back(std::move(publisher));
    });
    for_each_key(deliveries_, [&](Link link, const std::string& key) {
      link.label = key;
      topology_.links.push_back(std::move(link));
    });
    for (const Ref& object : seen_) {
      if (object.kind == Kind::exchange) topology_.exchanges.push_back({object.vhost, object.name});
      if (object.kind == Kind::queue) topology_.queues.push_back({object.vhost, object.name});
    }
    destinations_.append_to(topology_);
  }

  Topology& topology_;
  StoredSenders senders_;
  KeyFolder::Words bound_words_;
  std::set<Ref> seen_;  ///< What messages passed through, and so exists.
  std::set<Publisher> publishers_;
  std::map<Publisher, KeyFolder> keyed_;
  std::map<Publisher, KeyFolder> to_absent_queues_;
  std::map<Link, KeyFolder> deliveries_;
  Destinations destinations_;
};

/// A run that was killed has no end, and watched at least until its last message.
void add_observation(const Database& database, Observation& observation) {
  Database::Statement run = database.prepare(R"(
    SELECT vhost, coalesce(ended, (SELECT max(time) FROM messages JOIN publishers ON publisher = publishers.id
                                   WHERE run = runs.id), started) - started
    FROM runs WHERE dropped IS NOT 1)");
  while (run.step()) {
    if (run.integer(1) > 0)
      observation.tapped_seconds[run.text(0)] += static_cast<double>(run.integer(1)) / 1000;
  }
  Database::Statement publisher = database.prepare("SELECT DISTINCT account FROM publishers");
  while (publisher.step()) observation.tapped_accounts.insert(stable_account(publisher.text(0)));
}

}  // namespace

void require_tap_store(const Database& database) {
  if (database.number("PRAGMA application_id") != tap_store_id) {
    throw Error("{} is an SQLite database, but not a tap store", database.path());
  }
  if (const std::int64_t version = database.number("PRAGMA user_version");
      version < 1 || version > tap_store_version) {
    throw Error("{} is a tap store of version {}, and this program knows up to {}; upgrade rabbitmq-graph",
                database.path(), version, tap_store_version);
  }
}

void add_tap_store(Topology& topology, const std::string& path, const ApplicationRules& rules) {
  Database database(path, Database::Access::read);
  // A running tap may add a publisher between two queries.
  database.execute("BEGIN");
  require_tap_store(database);
  StoreReader(database, topology, rules).read(database);
  add_observation(database, topology.observation);
}

}  // namespace rabbitmq_graph
