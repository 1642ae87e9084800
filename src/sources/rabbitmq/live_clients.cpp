#include "rabbitmq_graph/sources/rabbitmq/live_clients.hpp"

#include "rabbitmq_graph/sources/rabbitmq/management_api.hpp"

namespace rabbitmq_graph {
namespace {

/// A channel that is opening or closing has `[]`, `{}` or "undefined" in place of its details.
std::string loose_text(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  return value.is_string() && value != "undefined" ? value.get<std::string>()
         : value.is_number()                       ? value.dump()
                                                   : "";
}

}  // namespace

LiveClients::Channel LiveClients::channel_of(Ref object, const Json& row) {
  const Json& details = member(row, "channel_details");
  std::string account = loose_text(details, "user");
  // What a shovel or federation link inside the broker logs in as.
  if (account == "none") account.clear();
  return {std::move(object), loose_text(row, "consumer_tag"), loose_text(details, "connection_name"),
          std::move(account)};
}

void LiveClients::add_connection(const Json& row) {
  connections_.emplace(loose_text(row, "name"), client_of_connection(row));
}

void LiveClients::add_consumer(const Json& row) {
  const Json& queue = member(row, "queue");
  consumers_.push_back(
      channel_of({Kind::queue, required_text(queue, "vhost"), required_text(queue, "name")}, row));
}

void LiveClients::add_publisher(const Ref& exchange, const Json& row) {
  publishers_.push_back(channel_of(exchange, row));
}

bool LiveClients::apply(Topology& topology, const ApplicationRules& rules) const {
  bool lacks_connections = false;
  std::map<std::string, std::string> stable_accounts;
  const auto name = [&](const Channel& channel) {
    const auto connection = connections_.find(channel.socket_name);
    Client client = connection == connections_.end() ? Client{} : connection->second;
    client.consumer_tag = channel.consumer_tag;
    client.account = channel.account;
    Application application = name_application(client, rules);
    lacks_connections =
        lacks_connections || (connection == connections_.end() && application.named_by > Naming::connection);
    return application;
  };
  for (const auto& channel : consumers_) {
    // The account may see consumers of queues that it may not see.
    if (!topology.has(channel.object)) continue;
    const auto [account, is_new] = stable_accounts.try_emplace(channel.account);
    if (is_new) account->second = stable_account(channel.account);
    topology.consumers.push_back({channel.object, name(channel), account->second});
  }
  const bool consumers_lack_connections = lacks_connections;
  for (const auto& channel : publishers_) {
    topology.publishers.push_back(
        {.target = channel.object, .application = name(channel), .transient = true});
  }
  return consumers_lack_connections;
}

Client client_of_connection(const Json& connection) {
  const auto text = [](const Json& value) { return value.is_string() ? value.get<std::string>() : ""; };
  Client client{.account = text(member(connection, "user"))};
  for (const auto& property : member(connection, "client_properties").items()) {
    if (property.value().is_string()) client.properties.emplace(property.key(), text(property.value()));
  }
  for (const char* key : {"container_id", "client_id"}) {
    if (member(connection, key).is_string()) client.properties.emplace(key, text(member(connection, key)));
  }
  client.connection_name = text(member(member(connection, "client_properties"), "connection_name"));
  return client;
}

}  // namespace rabbitmq_graph
