#pragma once

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "rabbitmq_graph/layout/scene.hpp"

namespace rabbitmq_graph {

/// A graph for a Graphviz engine to place. It holds only sizes, so no name reaches the engine.
struct Puzzle {
  struct Piece {
    Size size;
    std::optional<std::size_t> frame;  ///< Index into `frame_titles`.
  };
  struct Line {
    std::size_t from = 0;  ///< Index into `pieces`.
    std::size_t to = 0;
    Size label;
    bool turns_back = false;  ///< It closes a cycle, and so runs against the layers.
  };
  std::vector<Size> frame_titles;
  std::vector<Piece> pieces;
  std::vector<Line> lines;
  double max_width = 0;  ///< Of two directions, one that keeps to this is preferred.
};

/// A puzzle's solution, in its order, from the top left corner.
struct Placement : Size {
  std::vector<Rect> frames;
  std::vector<Point> centres;
  std::vector<Point> label_centres;
  /// Béziers, two for each line: up to its label, and from there to the tip of its arrow. The first is empty
  /// where no label stands in the line.
  std::vector<std::vector<Point>> curves;
};

/// Solves them all in one child process. Throws Error if the engine fails or takes longer than `limit`.
std::vector<Placement> place_with(const std::string& engine, const std::vector<Puzzle>& puzzles,
                                  std::chrono::seconds limit);

}  // namespace rabbitmq_graph
