#pragma once

#include <set>
#include <string>
#include <vector>

#include "rabbitmq_graph/sources/rabbitmq/management_api.hpp"
#include "tap/store.hpp"

namespace rabbitmq_graph {

/// The firehose switches behind a management API. Each node has its own, and the API works those of the node
/// that answers. Whatever the store says that a tap turned on there is turned off again by `restore`, or else
/// by the destructor.
class Tracing {
 public:
  Tracing(ManagementApi& api, TapStore& store);
  Tracing(Tracing&&) = delete;
  ~Tracing();

  /// More than one behind a load balancer, where no switch may be touched.
  const std::set<std::string>& answering_nodes() const { return answering_nodes_; }
  bool is_balanced() const { return answering_nodes_.size() > 1; }

  const std::set<std::string>& cluster_nodes() const { return cluster_nodes_; }

  /// Those that the account can see.
  const std::set<std::string>& vhosts() const { return vhosts_; }

  /// Those that every answering node traces now.
  std::set<std::string> traced_vhosts();

  void turn_on(const std::string& vhost);
  void restore();

 private:
  Json describe(const std::string& vhost);
  void set(const Json& vhost, bool tracing);

  ManagementApi& api_;
  TapStore& store_;
  std::set<std::string> answering_nodes_;
  std::set<std::string> cluster_nodes_;
  std::set<std::string> vhosts_;
  std::set<TracedVhost> ours_;
};

/// The vhosts that are traced according to each of so many answers.
std::set<std::string> traced_vhosts_at(ManagementApi& api, std::size_t answers);

/// A command line that turns tracing `on` or `off`, for advice. The node may be empty.
std::string trace_command(const TracedVhost& traced, std::string_view state);

}  // namespace rabbitmq_graph
