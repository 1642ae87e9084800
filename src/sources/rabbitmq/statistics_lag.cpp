#include "sources/rabbitmq/statistics_lag.hpp"

#include <algorithm>
#include <chrono>
#include <thread>

#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/sources/rabbitmq/live_clients.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::chrono::milliseconds longest_lag{5500};
constexpr std::chrono::milliseconds shortest_pause{25};
constexpr std::string_view waiting_notice =
    "Waiting for the broker to list new consumers (--no-wait skips this)";

/// Returns whether it found any.
bool drop_listed(ManagementApi& api, std::set<std::string>& socket_names) {
  const std::size_t before = socket_names.size();
  api.list(
      "connections?columns=name", [&](const Json& row) { socket_names.erase(text_of(row, "name")); },
      ManagementApi::ignore_refusal);
  api.wait();
  return socket_names.size() < before;
}

}  // namespace

void request_still_open(ManagementApi& api, std::set<std::string>& socket_names) {
  request_open_connections(api, [&socket_names, asked = std::exchange(socket_names, {})](const Json& row) {
    if (const auto found = asked.find(text_of(row, "name")); found != asked.end())
      socket_names.insert(*found);
  });
}

bool await_connections(ManagementApi& api, std::set<std::string> socket_names) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  bool some_stayed = false;
  while (!socket_names.empty()) {
    // Most new connections are short ones, and this is the cheaper question.
    request_still_open(api, socket_names);
    api.wait();
    if (socket_names.empty()) break;
    progress(waiting_notice);
    some_stayed = drop_listed(api, socket_names) || some_stayed;
    const auto waited = Clock::now() - start;
    if (waited > longest_lag) return true;
    // The pauses grow, so that a short wait ends promptly and a long one does not pester the broker.
    if (!socket_names.empty())
      std::this_thread::sleep_for(std::max<Clock::duration>(shortest_pause, waited / 8));
  }
  // Consumers are gathered just as often as connections, but not at the same instant.
  if (some_stayed) std::this_thread::sleep_for(2 * shortest_pause);
  return some_stayed;
}

void await_statistics() {
  progress(waiting_notice);
  std::this_thread::sleep_for(longest_lag);
}

}  // namespace rabbitmq_graph
