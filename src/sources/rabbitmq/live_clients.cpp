#include "rabbitmq_graph/sources/rabbitmq/live_clients.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace rabbitmq_graph {
namespace {

/// A connection or channel that is opening or closing has `[]`, `{}` or "undefined" in place of its details.
std::string loose_text(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  return value.is_string() && value != "undefined" ? value.get<std::string>()
         : value.is_number()                       ? value.dump()
                                                   : "";
}

std::string account_in(const Json& row) {
  const std::string account = loose_text(row, "user");
  // What a shovel or federation link inside the broker logs in as.
  return account == "none" ? "" : account;
}

Client client_of_connection(const Json& connection) {
  Client client{.account = account_in(connection),
                .vhost = loose_text(connection, "vhost"),
                .peer_host = loose_text(connection, "peer_host")};
  const Json& properties = member(connection, "client_properties");
  for (const auto& property : properties.items()) {
    if (property.value().is_string())
      client.properties.emplace(property.key(), property.value().get<std::string>());
  }
  for (const char* key : {"container_id", "client_id"}) {
    if (member(connection, key).is_string()) client.properties.emplace(key, text_of(connection, key));
  }
  client.connection_name = loose_text(properties, "connection_name");
  return client;
}

}  // namespace

void LiveClients::request_connections(ManagementApi& api) {
  api.list(
      "connections?columns=name,user,vhost,peer_host,protocol,client_properties,container_id,client_id",
      [this](const Json& row) { add_connection(row); }, ManagementApi::ignore_refusal);
}

// Never narrowed to a vhost: whether an account has one program must not depend on where we look.
void LiveClients::request_consumers(ManagementApi& api, const ManagementApi::Refusal& on_refusal,
                                    std::function<void()> then) {
  api.list(
      "consumers?columns=queue,consumer_tag,channel_details", [this](const Json& row) { add_consumer(row); },
      on_refusal, std::move(then));
}

void LiveClients::request_amqp10_links(ManagementApi& api) {
  if (unclaimed_.empty()) return;
  for (const auto& [socket_name, protocol] : protocols_) {
    if (!protocol.ends_with("AMQP 1-0")) continue;
    const auto add_links = [this, &connection = connections_[socket_name]](const Json& session) {
      for (const Json& link : member(session, "outgoing_links")) {
        const Ref queue{Kind::queue, connection.client.vhost, loose_text(link, "queue_name")};
        connection.subscriptions.push_back({queue});
        read_over_amqp10_.insert(queue);
      }
    };
    api.list("connections/" + percent_encode(socket_name) + "/sessions", add_links,
             ManagementApi::ignore_refusal);
  }
}

void LiveClients::add_connection(const Json& row) {
  const std::string socket_name = loose_text(row, "name");
  if (socket_name.empty()) return;
  protocols_[socket_name] = loose_text(row, "protocol");
  connections_[socket_name].client = client_of_connection(row);
}

/// The socket's name, if the row has one. A connection that is not listed is known only by such rows.
std::string LiveClients::connection_of(const Json& row, const std::string& vhost) {
  const Json& details = member(row, "channel_details");
  std::string socket_name = loose_text(details, "connection_name");
  if (socket_name.empty() || is_listed(socket_name)) return socket_name;
  connections_[socket_name].client = {
      .account = account_in(details), .vhost = vhost, .peer_host = loose_text(details, "peer_host")};
  return socket_name;
}

void LiveClients::add_consumer(const Json& row) {
  const Json& queue = member(row, "queue");
  Subscription subscription{{Kind::queue, required_text(queue, "vhost"), required_text(queue, "name")},
                            loose_text(row, "consumer_tag")};
  const std::string socket_name = connection_of(row, subscription.queue.vhost);
  (socket_name.empty() ? unclaimed_ : connections_[socket_name].subscriptions)
      .push_back(std::move(subscription));
}

void LiveClients::add_publisher(const Ref& exchange, const Json& row) {
  publishers_.emplace_back(exchange, connection_of(row, exchange.vhost));
}

bool LiveClients::has_stream_connections() const {
  return std::ranges::any_of(protocols_, [](const auto& entry) { return entry.second == "stream"; });
}

/// RabbitMQ 4 lists no consumer for MQTT's QoS 0, but the queue's name has the client's id.
void LiveClients::add_mqtt_subscriptions(const Topology& topology) {
  for (auto& entry : connections_) {
    auto& [client, subscriptions, application] = entry.second;
    const auto id = client.properties.find("client_id");
    if (id == client.properties.end()) continue;
    const std::string name = fmt::format("mqtt-subscription-{}qos0", id->second);
    if (topology.find_queue(client.vhost, name) != nullptr)
      subscriptions.push_back({{Kind::queue, client.vhost, name}});
  }
}

const std::map<std::string, ClientConnection>& LiveClients::name(const std::vector<Binding>& bindings,
                                                                 const ApplicationRules& rules) {
  for (Subscription& subscription : std::exchange(unclaimed_, {})) {
    if (read_over_amqp10_.contains(subscription.queue)) continue;
    // Each stands for a connection of its own, under a name that no socket has.
    connections_[fmt::format("#{}", connections_.size())] = {{.vhost = subscription.queue.vhost},
                                                             {subscription}};
  }
  std::vector<ClientConnection*> all;
  for (auto& entry : connections_) all.push_back(&entry.second);
  name_connections(all, bindings, rules);
  return connections_;
}

bool LiveClients::add_to(Topology& topology, const ApplicationRules& rules) {
  add_mqtt_subscriptions(topology);
  bool lacks_connections = false;
  for (const auto& [socket_name, connection] : name(topology.bindings, rules)) {
    const std::string account = stable_account(connection.client.account);
    for (const Subscription& subscription : connection.subscriptions) {
      // The account may see consumers of queues that it may not see.
      if (!topology.has(subscription.queue)) continue;
      topology.consumers.push_back({subscription.queue, subscription.application, account});
      lacks_connections =
          lacks_connections || (!is_listed(socket_name) && is_guess(subscription.application));
    }
  }
  for (const auto& [exchange, socket_name] : publishers_) {
    topology.publishers.push_back(
        {.target = exchange, .application = connections_[socket_name].application, .transient = true});
  }
  return lacks_connections;
}

void request_open_connections(ManagementApi& api, ManagementApi::RowHandler on_row) {
  api.list("connections?disable_stats=true&columns=name,vhost", std::move(on_row),
           ManagementApi::ignore_refusal);
}

}  // namespace rabbitmq_graph
