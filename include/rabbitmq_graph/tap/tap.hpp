#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "rabbitmq_graph/sources/source_options.hpp"
#include "rabbitmq_graph/tap/mirror_names.hpp"

namespace rabbitmq_graph {

struct TapOptions {
  std::string store;
  std::optional<std::chrono::milliseconds> duration;  ///< Empty for until a signal.
  bool bodies = false;
  SourceOptions source;

  std::string amqp_url;  ///< Empty for RABBITMQ_URI, else the management API's host.
  bool all_vhosts = false;
  bool enable_tracing = false;

  std::string stomp_url;
  std::vector<MirrorName> mirrors;  ///< Empty for the usual ones.
  std::string durable;              ///< The subscription's name.
};

/// Reads `30s`, `1.5m`, `2h`, `1h30m`, `500ms` or a number of seconds.
std::chrono::milliseconds parse_duration(std::string_view text);

/// These record one run into the store, and return its summary.
std::string tap_rabbitmq(const TapOptions& options);
std::string tap_activemq(const TapOptions& options);

}  // namespace rabbitmq_graph
