#pragma once

#include <set>
#include <string>
#include <vector>

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/sources/rabbitmq/management_api.hpp"

namespace rabbitmq_graph {

/// Reads a live broker's vhosts and what is declared in them into a topology.
class LiveObjects {
 public:
  /// No `vhosts` means all.
  LiveObjects(ManagementApi& api, const std::vector<std::string>& vhosts, Topology& topology);

  /// The requests are answered in the API's `wait`. `after_queues` runs once, while the bindings, which are
  /// the slowest list, are probably still under way.
  void request(std::function<void()> after_queues);

  /// Throws Error if a chosen vhost is missing or closed to the account, or if every vhost is closed.
  void require_access(bool is_administrator) const;

  /// Makes the lists agree with each other, records which vhosts are closed, and normalises.
  void finish();

  /// What ends a list's path: `/VHOST` for each chosen one, or one empty string.
  const std::vector<std::string>& scopes() const { return scopes_; }

 private:
  void request_scope(const std::string& scope, std::function<void()> after_queues);
  void add_vhost(const Json& row);

  ManagementApi& api_;
  std::set<std::string> chosen_;
  Topology& topology_;
  std::vector<std::string> scopes_;
  std::set<std::string> listed_vhosts_;
  std::set<std::string>
      open_vhosts_;  ///< Each that the account may read shows at least its default exchange.
  std::set<std::string> refused_scopes_;
};

}  // namespace rabbitmq_graph
