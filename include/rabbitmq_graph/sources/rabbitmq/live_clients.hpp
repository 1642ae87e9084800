#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "rabbitmq_graph/model/guessed_names.hpp"
#include "rabbitmq_graph/sources/rabbitmq/management_api.hpp"

namespace rabbitmq_graph {

/// A broker's connections, each joined to what it consumes. The API knows a connection by its socket's name.
/// The requests are answered in the API's `wait`, in any order.
class LiveClients {
 public:
  void request_connections(ManagementApi& api);
  void request_consumers(ManagementApi& api, const ManagementApi::Refusal& on_refusal,
                         std::function<void()> then = {});

  /// RabbitMQ 4 does not say whose an AMQP 1.0 consumer is, but each such connection tells its own. Follows
  /// the two requests above.
  void request_amqp10_links(ManagementApi& api);

  /// A row of `consumers`, or of a queue's `consumer_details`.
  void add_consumer(const Json& row);

  /// A row of an exchange's `incoming`.
  void add_publisher(const Ref& exchange, const Json& row);

  /// Whether the broker's statistics describe the connection yet.
  bool is_listed(const std::string& socket_name) const { return protocols_.contains(socket_name); }

  bool has_stream_connections() const;

  /// Names every connection, and returns them by their sockets' names.
  const std::map<std::string, ClientConnection>& name(const std::vector<Binding>& bindings,
                                                      const ApplicationRules& rules);

  /// Adds the consumers and publishers. Returns whether any consumer could have had a better name from a
  /// connection that was not listed.
  bool add_to(Topology& topology, const ApplicationRules& rules);

 private:
  void add_connection(const Json& row);
  std::string connection_of(const Json& row, const std::string& vhost);
  void add_mqtt_subscriptions(const Topology& topology);

  std::map<std::string, ClientConnection> connections_;
  std::map<std::string, std::string> protocols_;  ///< Of the listed connections.
  std::vector<Subscription> unclaimed_;           ///< Consumers that the broker gives no connection.
  std::set<Ref> read_over_amqp10_;
  std::vector<std::pair<Ref, std::string>> publishers_;  ///< An exchange and a socket's name.
};

/// Asks for the connections that are open at this very moment, as rows with `name` and `vhost`.
void request_open_connections(ManagementApi& api, ManagementApi::RowHandler on_row);

}  // namespace rabbitmq_graph
