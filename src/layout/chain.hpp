#pragma once

#include <vector>

#include "rabbitmq_graph/layout/scene.hpp"

namespace rabbitmq_graph {

struct Stage {
  Scene scene;  ///< Its first box is the one that the chain runs through, with nothing above or under it.
  Wire inlet;   ///< From the stage before, still without a path.
};

/// The stages one under the other in columns, joined by one line that goes on from column to column.
Scene chained(std::vector<Stage> stages);

}  // namespace rabbitmq_graph
