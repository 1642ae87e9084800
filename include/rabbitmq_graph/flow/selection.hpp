#pragma once

#include <vector>

namespace rabbitmq_graph {

/// What the filters make of each vertex, for a report. A team's binding or fault often involves someone
/// else's exchange, so a report keeps what has one chosen end and no hidden one.
struct Selection {
  std::vector<bool> chosen;
  std::vector<bool> hidden;  ///< By a filter other than `--include`.
};

}  // namespace rabbitmq_graph
