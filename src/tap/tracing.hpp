#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/sources/rabbitmq/management_api.hpp"
#include "tap/store.hpp"

namespace rabbitmq_graph {

/// The firehose switch of the node that answers the management API. Whatever the store says that a tap turned
/// on there is turned off again by `restore`, or else by the destructor.
class Tracing {
 public:
  Tracing(ManagementApi& api, TapStore& store);
  Tracing(Tracing&&) = delete;
  ~Tracing();

  const std::string& node() const { return node_; }

  /// These throw Error for a vhost that the account cannot see.
  bool is_on(const std::string& vhost);
  std::vector<std::string> nodes_of(const std::string& vhost);
  void turn_on(const std::string& vhost);

  void restore();

 private:
  Json find_vhost(const std::string& name);
  Json required_vhost(const std::string& name);
  void set(const Json& vhost, bool tracing);
  void turn_off(const TracedVhost& traced);

  ManagementApi& api_;
  TapStore& store_;
  std::string node_;
  std::vector<TracedVhost> ours_;
};

/// A command line that turns tracing `on` or `off`, for advice. The node may be empty.
std::string trace_command(const TracedVhost& traced, std::string_view state);

}  // namespace rabbitmq_graph
