#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "layout/sketch.hpp"

namespace rabbitmq_graph {

/// A place in a row: for a box, or for lines that pass between two boxes.
struct Slot {
  std::optional<std::size_t> item;
  std::size_t row = 0;
  double width = 0;  ///< With the room around it.
  double x = 0;      ///< Of its middle.
  std::vector<std::size_t> neighbours;
};

/// A Sketch in rows of a limited width, with senders above their receivers where cycles allow.
struct LayerPlan {
  std::vector<Slot> slots;  ///< The first ones are the items', in their order.
  std::vector<std::vector<std::size_t>> rows;
  /// For each bundle, its slot in each row from its sender's to its receiver's.
  std::vector<std::vector<std::size_t>> ways;
};

LayerPlan plan_layers(const Sketch& sketch, const std::vector<double>& box_widths, double width);

}  // namespace rabbitmq_graph
