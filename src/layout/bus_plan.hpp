#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "layout/sketch.hpp"

namespace rabbitmq_graph {

/// One box of the bus layout. An item has one main spot, and may have copies.
struct Spot {
  std::size_t item = 0;
  std::vector<std::size_t> lines;     ///< The bundles that join it to its tree; their labels go in its box.
  std::vector<std::size_t> children;  ///< The spots to its right, which it sends to.
  std::vector<std::size_t> feeders;   ///< A root's senders, to its left.
  /// Siblings that send to the same children by the same kind of line, drawn under this spot.
  std::vector<std::size_t> twins;
  std::optional<std::size_t> next_stage;  ///< The spot under this one, in a long chain.
  bool is_feeder = false;
  bool is_entry = false;  ///< A root at which messages come in for other trees.
};

/// A Sketch cut into shallow trees, which can be drawn without a crossing. A bundle is in the `lines` of one
/// spot, or else it is a reference.
struct BusPlan {
  std::vector<Spot> spots;
  std::vector<std::size_t> roots;
  std::vector<std::size_t> main_spot;                 ///< For each item.
  std::vector<std::size_t> spot_count;                ///< For each item.
  std::vector<std::optional<std::size_t>> line_spot;  ///< For each bundle; empty for a reference.
};

BusPlan plan_bus(const Sketch& sketch);

/// Whether a spot is a hub: a root with so many children that they hang from a trunk line.
bool has_trunk(const BusPlan& plan, const Spot& spot);

}  // namespace rabbitmq_graph
