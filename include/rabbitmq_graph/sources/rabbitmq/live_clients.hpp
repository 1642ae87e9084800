#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "rabbitmq_graph/model/application_names.hpp"
#include "rabbitmq_graph/parse/json_members.hpp"

namespace rabbitmq_graph {

/// Joins the consumers and publishing channels that the API lists to their connections, and names them.
/// Rows may come in any order.
class LiveClients {
 public:
  void add_connection(const Json& row);

  /// A row of `consumers`, or of a queue's `consumer_details`.
  void add_consumer(const Json& row);

  /// A row of an exchange's `incoming`.
  void add_publisher(const Ref& exchange, const Json& row);

  bool has_connection(const std::string& socket_name) const { return connections_.contains(socket_name); }

  /// Adds them all. Returns whether any could have had a better name from a connection that was not listed.
  bool apply(Topology& topology, const ApplicationRules& rules) const;

 private:
  struct Channel {
    Ref object;
    std::string consumer_tag;
    std::string socket_name;
    std::string account;
  };

  static Channel channel_of(Ref object, const Json& row);

  std::map<std::string, Client> connections_;
  std::vector<Channel> consumers_;
  std::vector<Channel> publishers_;
};

/// Reads a row of `connections`.
Client client_of_connection(const Json& connection);

}  // namespace rabbitmq_graph
