#include <map>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/tap/tap.hpp"

namespace rabbitmq_graph {

std::chrono::milliseconds parse_duration(std::string_view text) {
  const std::map<std::string, double> milliseconds_in{
      {"ms", 1}, {"s", 1e3}, {"", 1e3}, {"m", 60e3}, {"min", 60e3}, {"h", 3600e3}, {"d", 86400e3}};
  constexpr double ten_years = 3650 * 86400e3;
  const Pattern part(R"(^(\d{1,12}(?:\.\d{1,9})?) *(ms|min|[smhd]|$) *)");
  double total = 0;
  std::string rest = lower_case(trim(text));
  while (const auto groups = part.groups(rest)) {
    total += std::stod((*groups)[1]) * milliseconds_in.at((*groups)[2]);
    rest.erase(0, groups->front().size());
  }
  if (!rest.empty() || total < 1 || total > ten_years) {
    throw Error(R"(--for takes a time such as 30s, 5m or 1h30m, not "{}")", text);
  }
  return std::chrono::milliseconds(static_cast<std::int64_t>(total));
}

}  // namespace rabbitmq_graph
