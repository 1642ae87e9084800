#include "sources/activemq/discovery.hpp"

#include <array>
#include <map>
#include <set>

#include "rabbitmq_graph/model/guessed_names.hpp"
#include "rabbitmq_graph/sources/activemq/jolokia.hpp"
#include "rabbitmq_graph/sources/activemq/names.hpp"
#include "rabbitmq_graph/sources/tap_store.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

std::vector<Ref> destinations_of_client(const Bean& bean) {
  const std::string name = text_of(bean.attributes, "DestinationName");
  if (name == "NOTSET") return {};
  return parse_destinations(flag_of(bean.attributes, "DestinationTopic") ? Kind::topic : Kind::queue,
                            bean.broker, name);
}

std::string selector_of(const Bean& consumer) {
  return replace_all(text_of(consumer.attributes, "Selector"), "convert_string_expressions:", "");
}

std::string label_of(std::vector<std::string> parts) {
  std::erase(parts, "");
  return join(parts, ", ");
}

class BeanReader {
 public:
  BeanReader(const ApplicationRules& rules, bool stats) : rules_(rules), stats_(stats) {}

  Topology read(const std::vector<Bean>& beans) {
    topology_.origin = Origin::activemq;
    std::set<std::string> brokers;
    for (const Bean& bean : beans) {
      brokers.insert(bean.broker);
      if (!bean.key("endpoint").empty()) {
        for (const Ref& named : destinations_of_client(bean)) add_unless_pattern(named);
      } else if (!bean.key("networkBridge").empty()) {
        add_bridge(bean);
      } else if (!bean.key("destinationType").empty()) {
        add_destination(bean);
      }
    }
    name_clients(beans);
    for (const Bean& bean : beans) {
      if (text_of(bean.attributes, "ClientId").starts_with(tap_name_prefix)) continue;
      if (bean.key("endpoint") == "Consumer") {
        add_consumer(bean);
      } else if (!bean.key("endpoint").empty()) {
        add_producer(bean);
      }
    }
    destinations_.append_to(topology_);
    for (const std::string& broker : brokers) {
      topology_.vhosts.push_back(broker);
      topology_.unseen.push_back({Aspect::forwarding, broker,
                                  "mirrored queues, virtual topics and composite destinations are not shown: "
                                  "only the broker's configuration has them; add --with=activemq.xml"});
    }
    topology_.normalise();
    return std::move(topology_);
  }

 private:
  void add_unless_pattern(const Ref& destination) {
    if (!is_destination_pattern(destination.name)) destinations_.add(destination);
  }

  /// A subscription to a list or a pattern leaves a destination of that very name behind. Only a queue named
  /// by a pattern can hold messages, which it gets from virtual topics.
  void add_destination(const Bean& bean) {
    const std::string name = text_of(bean.attributes, "Name");
    if (name.find(',') != std::string::npos) return;
    const Kind kind = bean.key("destinationType").ends_with("Topic") ? Kind::topic : Kind::queue;
    for (const Ref& destination : parse_destinations(kind, bean.broker, name)) {
      if (kind == Kind::topic && is_destination_pattern(name)) continue;
      destinations_.add(destination);
      if (!stats_) continue;
      Stats& stats = topology_.stats[destination];
      stats.consumers = stats.consumers.value_or(0) + integer_of(bean.attributes, "ConsumerCount");
      if (kind == Kind::queue)
        stats.messages = stats.messages.value_or(0) + integer_of(bean.attributes, "QueueSize");
    }
  }

  /// The bridge's beans for each destination count recent traffic, so they would make the picture unstable.
  void add_bridge(const Bean& bean) {
    const std::string remote = text_of(bean.attributes, "RemoteBrokerName");
    if (remote.empty()) return;
    remotes_[bean.broker].insert(remote);
    topology_.components.push_back({.ref = {Kind::broker, "", remote}, .captions = {"network bridge"}});
  }

  /// The broker for which a client is the local end of a bridge, whose id is
  /// `CONNECTOR_REMOTE_inbound_LOCAL`.
  std::optional<std::string> remote_behind(const Bean& client) {
    const std::string id = text_of(client.attributes, "ClientId");
    std::optional<std::string> longest;
    for (const std::string& remote : remotes_[client.broker]) {
      const bool fits = id.find("_" + remote + "_inbound_") != std::string::npos;
      if (fits && (!longest || remote.size() > longest->size())) longest = remote;
    }
    if (longest) return longest;
    static const Pattern bridge_id("_([^_]+)_inbound_");
    const auto groups = id.ends_with("_" + client.broker) ? bridge_id.groups(id) : std::nullopt;
    if (groups) return (*groups)[1];
    return flag_of(client.attributes, "Network") ? std::optional<std::string>("unnamed broker")
                                                 : std::nullopt;
  }

  /// What a subscription reads. A pattern that fits nothing yet stands for itself.
  const std::vector<Ref>& sources_of(const Ref& subscribed) {
    const auto [entry, is_new] = sources_.try_emplace(subscribed);
    std::vector<Ref>& sources = entry->second;
    if (is_new) {
      sources = destinations_.matching(subscribed);
      if (sources.empty() || (is_destination_pattern(subscribed.name) && destinations_.has(subscribed))) {
        destinations_.add(subscribed);
        sources.push_back(subscribed);
      }
    }
    return sources;
  }

  ClientConnection& connection_of(const Bean& bean) {
    const std::string id = text_of(bean.attributes, "ClientId");
    // An offline subscription has no account, and must look the same as when it is online.
    const bool is_durable = !text_of(bean.attributes, "SubscriptionName").empty();
    const std::string account = is_durable ? "" : text_of(bean.attributes, "UserName");
    const auto [entry, is_new] = connections_.try_emplace({bean.broker, id, account});
    if (is_new) {
      entry->second.client = activemq_client(id, account);
      entry->second.client.vhost = bean.broker;
    }
    return entry->second;
  }

  void name_clients(const std::vector<Bean>& beans) {
    for (const Bean& bean : beans) {
      if (bean.key("endpoint").empty() || remote_behind(bean)) continue;
      ClientConnection& connection = connection_of(bean);
      for (const Ref& source : destinations_of_client(bean)) {
        if (bean.key("endpoint") == "Consumer" && !is_temporary_destination(source.name))
          connection.subscriptions.push_back({source});
      }
    }
    std::vector<ClientConnection*> all;
    for (auto& entry : connections_) all.push_back(&entry.second);
    name_connections(all, {}, rules_);
  }

  void add_consumer(const Bean& bean) {
    const std::optional<std::string> remote = remote_behind(bean);
    const std::string subscription = text_of(bean.attributes, "SubscriptionName");
    const ClientConnection& connection = connection_of(bean);
    const std::string durable = subscription.empty() ? "" : "durable: " + subscription;
    for (const Ref& subscribed : destinations_of_client(bean)) {
      for (const Ref& source : sources_of(subscribed)) {
        if (remote) {
          topology_.links.push_back(
              {ConnectionKind::federation, source, {Kind::broker, "", *remote}, "network bridge"});
        } else {
          const std::string pattern = source == subscribed ? "" : subscribed.name;
          topology_.consumers.push_back({source, connection.application, connection.client.account,
                                         label_of({pattern, durable, selector_of(bean)})});
        }
      }
    }
  }

  /// A producer without a fixed destination shows only the latest that it sent to.
  void add_producer(const Bean& bean) {
    if (remote_behind(bean)) return;
    const Application& application = connection_of(bean).application;
    for (const Ref& named : destinations_of_client(bean)) {
      for (const Ref& target : destinations_.matching(named)) {
        topology_.publishers.push_back(
            {.target = target, .application = application, .transient = bean.key("endpoint") != "Producer"});
      }
    }
  }

  const ApplicationRules& rules_;
  bool stats_;
  Topology topology_{.resolved = Resolved::all};
  Destinations destinations_;
  std::map<std::string, std::set<std::string>> remotes_;
  std::map<Ref, std::vector<Ref>> sources_;
  std::map<std::array<std::string, 3>, ClientConnection> connections_;  ///< By broker, client id and account.
};

}  // namespace

Topology discover_activemq(const SourceOptions& options, const ApplicationRules& rules) {
  std::vector<std::string> attributes{
      "Name",     "ClientId",         "UserName", "DestinationName", "DestinationTopic",
      "Selector", "SubscriptionName", "Network",  "RemoteBrokerName"};
  if (options.stats) attributes.insert(attributes.end(), {"QueueSize", "ConsumerCount"});
  return BeanReader(rules, options.stats).read(Jolokia(options).read(attributes));
}

}  // namespace rabbitmq_graph
