#include "tap/firehoses.hpp"

#include <poll.h>

#include <algorithm>

namespace rabbitmq_graph {

std::optional<TappedMessage> Firehoses::next(std::chrono::milliseconds wait) {
  // Long enough that quiet vhosts cost little, and short enough that a busy one starves no other.
  constexpr std::size_t longest_turn = 1000;
  for (std::size_t tried = 0; tried <= all.size(); ++tried) {
    if (++taken_in_turn_ <= longest_turn) {
      if (auto message = all[current_].take()) return message;
    }
    current_ = (current_ + 1) % all.size();
    taken_in_turn_ = 0;
  }
  std::vector<pollfd> sockets;
  sockets.reserve(all.size());
  for (const Firehose& firehose : all) sockets.push_back({firehose.descriptor(), POLLIN, 0});
  if (std::ranges::any_of(all, &Firehose::has_timer)) wait = std::chrono::milliseconds(10);
  if (!is_drained()) poll(sockets.data(), sockets.size(), static_cast<int>(wait.count()));
  return std::nullopt;
}

void Firehoses::prepare_for_pause() { std::ranges::for_each(all, &Firehose::prepare_for_pause); }

void Firehoses::wind_down() { std::ranges::for_each(all, &Firehose::wind_down); }

bool Firehoses::is_drained() const { return std::ranges::all_of(all, &Firehose::is_drained); }

std::optional<bool> Firehoses::dropped(const std::string& vhost) {
  return std::ranges::find(all, vhost, &Firehose::vhost)->dropped();
}

}  // namespace rabbitmq_graph
