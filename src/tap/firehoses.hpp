#pragma once

#include <vector>

#include "tap/feed.hpp"
#include "tap/firehose.hpp"

namespace rabbitmq_graph {

/// The firehoses of several vhosts, as one feed.
class Firehoses : public Feed {
 public:
  std::vector<Firehose> all;

  std::optional<TappedMessage> next(std::chrono::milliseconds wait) override;
  void prepare_for_pause() override;
  void wind_down() override;
  bool is_drained() const override;
  std::optional<bool> dropped(const std::string& vhost) override;

 private:
  std::size_t current_ = 0;
  std::size_t taken_in_turn_ = 0;
};

}  // namespace rabbitmq_graph
