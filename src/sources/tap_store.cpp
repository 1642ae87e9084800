#include "rabbitmq_graph/sources/tap_store.hpp"

#include <map>
#include <set>
#include <unordered_map>
#include <utility>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/sqlite.hpp"
#include "rabbitmq_graph/model/temporary_names.hpp"
#include "rabbitmq_graph/sources/activemq/names.hpp"
#include "rabbitmq_graph/support/pattern.hpp"
#include "sources/distinct_messages.hpp"

namespace rabbitmq_graph {
namespace {

/// More keys than this that differ only in their ids are drawn as one.
constexpr std::size_t max_keys_of_one_shape = 10;

/// A store with an id in each key has few repeats, and is taken so much at a time.
constexpr std::size_t most_bytes_gathered = 64U << 20U;

/// An application in one vhost, however many connections it had.
struct StoredSender {
  bool on_activemq = false;
  std::string vhost;
  Application application;
  auto operator<=>(const StoredSender&) const = default;
};

/// Collects values that have a routing key, and writes `*` for the ids in keys such as `order.1234.paid`.
template <typename Item>
class KeyFolder {
 public:
  void add(const Item& item, const std::string& key) {
    static const Pattern id(R"((?<![^.])[^.\d]*+\d[^.]*+)");
    std::set<std::string>& keys = shapes_[item][id.replace(key, "*")];
    if (keys.size() <= max_keys_of_one_shape) keys.insert(key);
  }

  template <typename Visit>
  void for_each(Visit visit) const {
    for (const auto& [item, shapes] : shapes_) {
      for (const auto& [shape, keys] : shapes) {
        for (const std::string& key : keys.size() > max_keys_of_one_shape ? std::set{shape} : keys)
          visit(item, key);
      }
    }
  }

 private:
  std::map<Item, std::map<std::string, std::set<std::string>>> shapes_;
};

class StoreReader {
 public:
  StoreReader(Topology& topology, const ApplicationRules& rules) : topology_(topology), rules_(rules) {
    for (const Queue& queue : topology.queues) {
      if (!queue.temporary) continue;
      owned_[{Kind::queue, queue.vhost, queue.name.substr(0, queue.name.find(" ("))}].push_back(queue.name);
    }
  }

  void read(const Database& database) {
    read_senders(database);
    Database::Statement row =
        database.prepare("SELECT publisher, exchange, routing_key, queues FROM messages");
    while (row.step()) {
      const auto sender = sender_of_publisher_.find(row.integer(0));
      if (sender == sender_of_publisher_.end()) continue;
      // Beside a broker, it matters only whether they reached any.
      const std::string queues = row.text(3);
      gathered_.add({sender->second, row.text(1), row.text(2),
                     is_alone() || queues == "[]" ? std::string_view(queues) : ""});
      if (gathered_.bytes() > most_bytes_gathered) add_gathered(database);
    }
    add_gathered(database);
    append();
  }

 private:
  void add_gathered(const Database& database) {
    Database::Statement reached = database.prepare("SELECT value FROM json_each(?)");
    gathered_.drain([&](const StoredMessage& message) {
      add(senders_[message.sender], std::string(message.exchange), std::string(message.key), message.queues,
          reached);
    });
  }

  void read_senders(const Database& database) {
    Database::Statement row = database.prepare(R"(
      SELECT broker, vhost, application, named_by, connection_name, account, publishers.id
      FROM publishers JOIN runs ON runs.id = publishers.run)");
    std::map<StoredSender, std::size_t> numbers;
    while (row.step()) {
      const StoredSender sender{row.text(0) == name_of(Origin::activemq), row.text(1), application_in(row)};
      const auto [number, is_new] = numbers.try_emplace(sender, senders_.size());
      if (is_new) senders_.push_back(sender);
      sender_of_publisher_[row.integer(6)] = number->second;
    }
  }

  void add(const StoredSender& sender, const std::string& exchange, const std::string& key,
           std::string_view queues, Database::Statement& reached) {
    const auto& [on_activemq, vhost, application] = sender;
    if (on_activemq) return add_activemq(vhost, application, exchange.empty() ? key : exchange);
    if (exchange.empty() && !key.empty()) return add_to_queue(vhost, application, key, queues == "[]");
    const Ref target = folded(Kind::exchange, vhost, exchange);
    keyed_.add({.target = target, .application = application, .unroutable = queues == "[]"}, key);
    // Without a broker's bindings, where the messages went is all that there is to draw.
    if (!is_alone()) return;
    if (!exchange.empty()) seen_.insert(target);
    for (reached.with(queues); reached.step();) {
      const Ref queue = folded(Kind::queue, vhost, reached.text(0));
      seen_.insert(queue);
      deliveries_.add({ConnectionKind::flow, target, queue}, key);
    }
  }

  bool is_alone() const { return topology_.origin == Origin::file; }

  /// The topology has generated names as a pattern, perhaps with their owner: `amq.gen-* (dashboard)`.
  Ref folded(Kind kind, const std::string& vhost, const std::string& name) const {
    Ref ref{kind, vhost, name};
    const auto pattern = topology_.has(ref) ? std::nullopt : temporary_pattern(name, true);
    if (!pattern) return ref;
    ref.name = *pattern;
    const auto owned = owned_.find(ref);
    if (!topology_.has(ref) && owned != owned_.end() && owned->second.size() == 1)
      ref.name = owned->second.front();
    return ref;
  }

  Application application_in(const Database::Statement& row) const {
    if (!rules_.empty()) {
      Application ruled = name_application({.connection_name = row.text(4), .account = row.text(5)}, rules_);
      if (ruled.named_by == Naming::notes) return ruled;
    }
    return {row.text(2), parse_enum<Naming>(row.text(3)).value_or(Naming::none)};
  }

  void add_to_queue(const std::string& vhost, const Application& application, const std::string& key,
                    bool unroutable) {
    if (key.starts_with(direct_reply_prefix)) return;
    const Ref queue = folded(Kind::queue, vhost, key);
    // Reply queues come and go, and one that has gone, or cannot be told from others, is no fault.
    if (queue.name != key && !is_alone() && !topology_.has(queue)) return;
    if (is_alone() && !unroutable) seen_.insert(queue);
    publishers_.insert(
        {queue, application, unroutable ? std::optional(queue.name) : std::nullopt, unroutable});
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
    topology_.publishers.insert(topology_.publishers.end(), publishers_.begin(), publishers_.end());
    keyed_.for_each([&](Publisher publisher, const std::string& key) {
      publisher.routing_key = key;
      topology_.publishers.push_back(std::move(publisher));
    });
    deliveries_.for_each([&](Link link, const std::string& key) {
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
  const ApplicationRules& rules_;
  std::map<Ref, std::vector<std::string>> owned_;
  std::vector<StoredSender> senders_;
  std::unordered_map<std::int64_t, std::size_t> sender_of_publisher_;
  DistinctMessages gathered_;
  std::set<Ref> seen_;  ///< What messages passed through, and so exists.
  std::set<Publisher> publishers_;
  KeyFolder<Publisher> keyed_;
  KeyFolder<Link> deliveries_;
  Destinations destinations_;
};

}  // namespace

void require_tap_store(const Database& database) {
  if (database.number("PRAGMA application_id") != tap_store_id) {
    throw Error("{} is an SQLite database, but not a tap store", database.path());
  }
  if (const std::int64_t version = database.number("PRAGMA user_version"); version != tap_store_version) {
    throw Error("{} is a tap store of version {}, and this program knows version {}; upgrade rabbitmq-graph",
                database.path(), version, tap_store_version);
  }
}

void add_tap_store(Topology& topology, const std::string& path, const ApplicationRules& rules) {
  Database database(path, Database::Access::read);
  // A running tap may add a publisher between two queries.
  database.execute("BEGIN");
  require_tap_store(database);
  StoreReader(topology, rules).read(database);
}

}  // namespace rabbitmq_graph
