#pragma once

#include <cstddef>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

namespace rabbitmq_graph {

/// For each node of a graph, the arcs that have one of their ends there; or likewise, the members of groups.
class Adjacency {
 public:
  Adjacency() = default;

  template <typename Arc, typename End>
  Adjacency(std::size_t node_count, const std::vector<Arc>& arcs, End end)
      : starts_(node_count + 1), arcs_(arcs.size()) {
    for (const Arc& arc : arcs) ++starts_[std::invoke(end, arc)];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::size_t i = arcs.size(); i-- > 0;) arcs_[--starts_[std::invoke(end, arcs[i])]] = i;
  }

  /// Indexes of arcs, in rising order.
  std::span<const std::size_t> of(std::size_t node) const {
    return {arcs_.data() + starts_[node], starts_[node + 1] - starts_[node]};
  }

 private:
  std::vector<std::size_t> starts_;
  std::vector<std::size_t> arcs_;
};

}  // namespace rabbitmq_graph
