#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/parse/json_members.hpp"

namespace rabbitmq_graph {

/// Collects what a broker or a definitions file says of shovels and federation, and turns it into Links.
/// No credential of a URI is kept.
class PluginLinks {
 public:
  /// A row of `parameters`, of any component.
  void add_parameter(const Json& row, std::string_view vhost);

  /// Rows of `shovels` and `federation-links`, which tell less, and only of what is running. A parameter of
  /// the same name comes first.
  void add_shovel_status(const Json& row);
  void add_federation_status(const Json& row);

  /// A loopback URI with this port points back at the broker itself. Without a call, that port is 5672.
  void set_own_ports(std::set<std::string> ports) { own_ports_ = std::move(ports); }

  /// Adds the links, and takes out the queues, exchanges and consumers that the plugins make for themselves.
  /// The topology is normalised and has its policies applied.
  void apply(Topology& topology) const;

 private:
  using Name = std::pair<std::string, std::string>;  ///< Vhost and name.

  /// One end of a link, before it is known to be here or elsewhere.
  struct End {
    std::string uri;
    Kind kind;
    std::string name;
  };

  std::optional<std::string> own_vhost(const std::string& uri) const;
  Ref resolve(const End& end, const std::string& fallback_name) const;
  void add_shovel(Topology& topology, const Name& name, Arguments settings) const;
  void add_federation(Topology& topology, const Ref& downstream, const std::string& policy) const;
  std::vector<std::string> upstreams_of(const Topology& topology, const std::string& vhost,
                                        const Arguments& policy) const;

  std::map<Name, Arguments> shovels_;
  std::map<Name, Arguments> upstreams_;
  std::map<Name, std::map<std::string, Arguments>> upstream_sets_;
  std::set<std::string> own_ports_{"5672"};
};

}  // namespace rabbitmq_graph
