#include "layout/packing.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>
#include <utility>

#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr double page_aspect = 1.5;
constexpr double max_column_height = 1500;
constexpr double tall_part = 240;
constexpr Gaps island_gaps{18, 40, 48};

/// Fills columns up to `height`, and returns the number of bands that they make.
std::size_t fill_columns(const std::vector<Size>& blocks, double width, double height, Gaps gaps,
                         std::vector<Point>& corners) {
  corners.clear();
  std::size_t bands = 1;
  Point column;
  double bottom = 0;
  for (std::size_t first = 0, end = 0; first < blocks.size(); first = end) {
    double used = 0;
    double widest = 0;
    for (; end < blocks.size() && (end == first || used + blocks[end].height <= height); ++end) {
      corners.push_back({0, used});
      used += blocks[end].height + gaps.row;
      widest = std::max(widest, blocks[end].width);
    }
    if (column.x > 0 && column.x + widest > width) {
      column = {0, bottom + gaps.band};
      ++bands;
    }
    for (std::size_t i = first; i < end; ++i) corners[i] = corners[i] + column;
    bottom = std::max(bottom, column.y + used - gaps.row);
    column.x += widest + gaps.column;
  }
  return bands;
}

/// The corner of each block, and the size of them all.
struct Packing : Size {
  std::vector<Point> corners;
};

/// The tall blocks first, then the others in their order.
class Packer {
 public:
  explicit Packer(std::vector<Size> blocks) : blocks_(std::move(blocks)), order_(blocks_.size()) {
    page_.corners.resize(blocks_.size());
    std::iota(order_.begin(), order_.end(), 0);
    const auto rank = [&](std::size_t block) { return std::max(tall_part, blocks_[block].height); };
    std::ranges::stable_sort(order_, std::greater{}, rank);
  }

  Packing pack() && {
    double area = 0;
    for (const Size block : blocks_) area += area_of(block);
    double width = page_width(area);
    for (const Size block : blocks_) width = std::max(width, block.width);
    const double gap = part_gap(width);

    Point at;
    while (has_next() && next().height > tall_part) {
      if (at.x + next().width > width) at = {0, page_.height + gap};
      at.x = place_next(at).right() + gap;
    }
    if (page_.width > 0.7 * width) width = page_.width;
    fill_gap({at, width - at.x, page_.height - at.y});
    const Point top{0, page_.height > 0 ? page_.height + gap : 0};
    std::vector<Size> rest;
    for (std::size_t i = placed_; i < order_.size(); ++i) rest.push_back(blocks_[order_[i]]);
    for (const Point corner : in_columns(rest, width, island_gaps)) place_next(top + corner);
    return std::move(page_);
  }

 private:
  bool has_next() const { return placed_ < order_.size(); }
  Size next() const { return blocks_[order_[placed_]]; }

  Rect place_next(Point at) {
    const Rect rect{at, next().width, next().height};
    page_.corners[order_[placed_++]] = at;
    page_.width = std::max(page_.width, rect.right());
    page_.height = std::max(page_.height, rect.bottom());
    return rect;
  }

  /// In columns, for as long as the next block fits.
  void fill_gap(Rect gap) {
    Point at = gap.at;
    double right = at.x;
    while (has_next() && next().height <= gap.height) {
      if (at.y + next().height > gap.bottom()) at = {right + island_gaps.column, gap.at.y};
      if (at.x + next().width > gap.right()) break;
      const Rect rect = place_next(at);
      right = std::max(right, rect.right());
      at.y = rect.bottom() + island_gaps.row;
    }
  }

  std::vector<Size> blocks_;
  std::vector<std::size_t> order_;
  std::size_t placed_ = 0;
  Packing page_;
};

/// A vhost's parts, and the frame that they are to stand in.
struct Framed {
  const std::vector<Part>& parts;
  Packing packing;
  Scene frame;
  Point inside;
};

Framed framed(const std::vector<Part>& parts, std::string_view vhost) {
  Framed result{parts, Packer({parts.begin(), parts.end()}).pack()};
  Scene& frame = result.frame;
  frame.place(frame_title(vhost), {frame_padding, frame_padding / 2});
  result.inside = {frame_padding, frame.height + frame_padding / 2};
  frame.width = std::ceil(std::max(frame.width, result.inside.x + result.packing.width) + frame_padding);
  frame.height = result.inside.y + result.packing.height + frame_padding;
  frame.frames.push_back({{}, frame.width, frame.height});
  return result;
}

}  // namespace

std::vector<Point> in_columns(const std::vector<Size>& blocks, double width, Gaps gaps) {
  std::vector<Point> corners;
  const std::size_t bands = fill_columns(blocks, width, max_column_height, gaps, corners);
  double too_low = 0;
  double enough = max_column_height;
  while (enough - too_low > 4) {
    const double height = (too_low + enough) / 2;
    (fill_columns(blocks, width, height, gaps, corners) <= bands ? enough : too_low) = height;
  }
  fill_columns(blocks, width, enough, gaps, corners);
  return corners;
}

double area_of(Size block) { return (block.width + island_gaps.column) * (block.height + island_gaps.row); }

double page_width(double area) { return std::ceil(std::sqrt(area * page_aspect) * 1.15); }

double part_gap(double page_width) { return std::max(44.0, std::round(page_width / 70)); }

Scene pack_in_frames(Scene heap, const PartsByFrame& parts) {
  std::vector<Framed> frames;
  std::vector<Size> blocks;
  std::span<const Part> loose;
  for (const auto& [vhost, members] : parts) {
    if (vhost.empty()) {
      loose = members;
    } else {
      blocks.push_back(frames.emplace_back(framed(members, vhost)).frame);
    }
  }
  blocks.insert(blocks.end(), loose.begin(), loose.end());
  const Packing page = Packer(std::move(blocks)).pack();
  heap.width = page.width;
  heap.height = page.height;
  auto corner = page.corners.begin();
  for (Framed& each : frames) {
    for (std::size_t i = 0; i < each.parts.size(); ++i)
      heap.shift(each.parts[i], *corner + each.inside + each.packing.corners[i]);
    heap.place(std::move(each.frame), *corner++);
  }
  for (const Part& part : loose) heap.shift(part, *corner++);
  return heap;
}

Scene frame_title(std::string_view vhost) {
  Scene title;
  title.write(wrap("vhost " + visible(vhost), heading_font, 600), {.font = heading_font, .colour = muted_ink},
              {});
  return title;
}

}  // namespace rabbitmq_graph
