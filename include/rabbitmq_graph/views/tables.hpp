#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/views/diagram.hpp"

namespace rabbitmq_graph {

/// A cell is a list of raw lines.
using Cell = std::vector<std::string>;

struct Table {
  std::string title;
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows;
};

/// A diagram as tables, none of them empty: the gem's for the apps view, and for the flow view one each for
/// exchanges, queues, topics, the other nodes and the other connections.
std::vector<Table> tables_of(const Diagram& diagram);

}  // namespace rabbitmq_graph
