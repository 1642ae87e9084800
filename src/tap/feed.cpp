#include "tap/feed.hpp"

#include <fmt/format.h>

#include <random>

#include "rabbitmq_graph/sources/tap_store.hpp"

namespace rabbitmq_graph {

std::string lenient_json_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::int64_t milliseconds_since_1970() {
  using std::chrono::system_clock;
  return std::chrono::duration_cast<std::chrono::milliseconds>(system_clock::now().time_since_epoch())
      .count();
}

std::string new_tap_name() {
  std::random_device random;
  return fmt::format("{}{:08x}{:08x}", tap_name_prefix, random(), random());
}

}  // namespace rabbitmq_graph
