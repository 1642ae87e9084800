#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "rabbitmq_graph/model/file_place.hpp"
#include "rabbitmq_graph/model/kinds.hpp"
#include "rabbitmq_graph/support/arguments.hpp"

namespace rabbitmq_graph {

/// A shovel as it is configured. `settings` has the broker's own keys (`src-uri`), without credentials.
struct Shovel {
  Arguments settings;
  /// The arguments with which it declares the queue at each end; nothing where it declares none.
  std::optional<Arguments> source_queue;
  std::optional<Arguments> target_queue;
  std::string consumer_tag;  ///< Empty unless it is configured.
  FilePlace declared_at;
};

/// One entry of an upstream set, whose settings beat the upstream's own.
struct UpstreamChoice {
  std::string upstream;
  Arguments settings;
};

/// Shovels and federation upstreams, before `resolve` makes Links of them.
struct LinkParameters {
  using Name = std::pair<std::string, std::string>;  ///< Vhost and name: neither is unique alone.

  std::map<Name, Shovel> shovels;
  std::map<Name, Arguments> upstreams;
  std::map<Name, FilePlace> upstream_places;
  std::map<Name, std::vector<UpstreamChoice>> upstream_sets;
  /// Shovels and upstreams that are sure to have URIs, even where their settings show none.
  std::set<Name> sure_of_uris;
  /// A loopback URI with one of these ports points back at the broker itself.
  std::set<std::string> own_ports{"5672"};
};

/// What a shovel reads from or sends to, on whichever broker.
struct ShovelEnd {
  Kind kind = Kind::broker;  ///< A queue or an exchange; `broker` where the settings name neither.
  std::string name;
  /// At the source, the key with which it binds to the exchange. At the target, the key that it gives.
  std::optional<std::string> key;
};

ShovelEnd shovel_source(const Arguments& settings);
ShovelEnd shovel_target(const Arguments& settings);

}  // namespace rabbitmq_graph
