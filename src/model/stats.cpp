#include "rabbitmq_graph/model/stats.hpp"

namespace rabbitmq_graph {

void Stats::add(const Stats& other) {
  const auto add_known = [](auto& sum, const auto& more) {
    if (more) sum = sum.value_or(0) + *more;
  };
  add_known(messages, other.messages);
  add_known(unacknowledged, other.unacknowledged);
  add_known(consumers, other.consumers);
  add_known(rate_in, other.rate_in);
  add_known(rate_out, other.rate_out);
  published += other.published;
  delivered += other.delivered;
  fetched += other.fetched;
  if (other.trend && (!trend || other.trend->gained > trend->gained)) trend = other.trend;
}

}  // namespace rabbitmq_graph
