#include "rabbitmq_graph/model/broker_version.hpp"

#include "rabbitmq_graph/support/pattern.hpp"

namespace rabbitmq_graph {

std::string BrokerVersion::text() const { return std::to_string(major) + "." + std::to_string(minor); }

std::optional<BrokerVersion> parse_broker_version(std::string_view text) {
  static const Pattern form(R"(^v?(\d{1,3})(?:\.(\d{1,3})(?:[.+-].*)?)?$)");
  const auto parts = form.groups(text);
  if (!parts) return std::nullopt;
  return BrokerVersion{std::stoi((*parts)[1]), std::stoi("0" + (*parts)[2])};
}

}  // namespace rabbitmq_graph
