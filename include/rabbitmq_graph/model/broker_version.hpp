#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace rabbitmq_graph {

/// A RabbitMQ release series. Patch releases route alike, and would only make snapshots differ.
struct BrokerVersion {
  int major = 0;
  int minor = 0;
  auto operator<=>(const BrokerVersion&) const = default;

  /// `4.2`
  std::string text() const;
};

/// Whose rules hold for a file that names no version.
inline constexpr BrokerVersion assumed_broker_version{4, 2};

/// Reads `4`, `4.2`, `4.2.5` or `4.2.0-rc.1`; nothing for any other text.
std::optional<BrokerVersion> parse_broker_version(std::string_view text);

}  // namespace rabbitmq_graph
