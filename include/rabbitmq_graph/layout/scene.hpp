#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/layout/typography.hpp"
#include "rabbitmq_graph/views/style.hpp"

namespace rabbitmq_graph {

/// In points; y grows downwards.
struct Point {
  double x = 0;
  double y = 0;
  bool operator==(const Point&) const = default;
};

inline Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
inline Point& operator+=(Point& a, Point b) { return a = a + b; }
inline Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
inline Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }

struct Size {
  double width = 0;
  double height = 0;
};

struct Rect {
  Point at;  ///< The top left corner.
  double width = 0;
  double height = 0;

  double right() const { return at.x + width; }
  double bottom() const { return at.y + height; }
  Point centre() const { return {at.x + width / 2, at.y + height / 2}; }
};

struct Path {
  std::vector<Point> points;
  bool curved = false;  ///< Cubic Béziers: a start, then three points for each piece.
};

/// One `visible` line.
struct Text {
  std::string text;
  Point at;  ///< On the baseline.
  Font font = detail_font;
  bool centred = false;
  std::string_view colour = ink;
  std::optional<std::size_t> refers_to;  ///< The node that a reference names.
  std::vector<std::size_t> edges;        ///< The connections that a reference stands for.
};

struct Box {
  Rect rect;
  NodeStyle style;
  std::vector<std::size_t> nodes;       ///< Several when folded, none in the legend.
  std::vector<Text> texts;              ///< Placed from the box's corner.
  std::vector<std::string> searchable;  ///< Names that are folded away or broken over lines.
  double list_top = 0;                  ///< Where keys and references begin, if it has any.
  bool is_copy = false;                 ///< The node's main box is elsewhere.
};

struct Wire {
  Path path;
  EdgeStyle style;  ///< With an arrow, the last point is its tip.
  std::vector<std::size_t> edges;
};

/// A picture, or a part of one, with everything placed. Its top left corner is the origin.
/// `nodes` and `edges` are indexes into the Diagram.
struct Scene : Size {
  std::vector<Rect> frames;
  std::vector<Wire> wires;
  std::vector<Box> boxes;
  std::vector<Text> texts;

  /// Moves `part` in with its corner at `at`, and grows to hold it.
  void place(Scene part, Point at);
  void place(Box box, Point at);

  /// Moves `part` in under what is there, if anything is, at a distance of `gap`.
  void add_below(Scene part, double gap);

  /// Leaves the scene's size as it is.
  void shift(Point by);

  /// Adds lines of text, one under the other, with their top at `at`.
  void write(const std::vector<std::string>& lines, Text style, Point at);
};

inline constexpr std::string_view paper = "#ffffff";
inline constexpr std::string_view frame_fill = "#f6f7f9";
inline constexpr std::string_view frame_border = "#9aa3af";
inline constexpr double frame_radius = 8;

/// Where the baseline lies below the top of a line.
inline double baseline(const Font& font) { return font.line_height / 2 + font.size * 0.35; }

}  // namespace rabbitmq_graph
