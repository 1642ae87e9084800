#include "rabbitmq_graph/layout/packing.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "rabbitmq_graph/model/text.hpp"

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

Scene framed(Scene content, const std::string& vhost) {
  Scene scene;
  scene.place(frame_title(vhost), {frame_padding, frame_padding / 2});
  scene.place(std::move(content), {frame_padding, scene.height + frame_padding / 2});
  scene.width = std::ceil(scene.width + frame_padding);
  scene.height += frame_padding;
  scene.frames.push_back({{}, scene.width, scene.height});
  return scene;
}

using Parts = std::vector<Scene>::iterator;

/// Puts parts into a gap, in columns, for as long as the next one fits. Returns the first that is left.
Parts fill_gap(Scene& page, Rect gap, Parts part, Parts end) {
  Point at = gap.at;
  double right = at.x;
  for (; part != end && part->height <= gap.height; ++part) {
    if (at.y + part->height > gap.bottom()) at = {right + island_gaps.column, gap.at.y};
    if (at.x + part->width > gap.right()) break;
    right = std::max(right, at.x + part->width);
    const double below = at.y + part->height + island_gaps.row;
    page.place(std::move(*part), at);
    at.y = below;
  }
  return part;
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

Scene pack(std::vector<Scene> parts) {
  if (parts.size() == 1) return std::move(parts.front());
  double area = 0;
  for (const Scene& part : parts) area += area_of(part);
  double width = page_width(area);
  for (const Scene& part : parts) width = std::max(width, part.width);
  const auto small = std::stable_partition(parts.begin(), parts.end(),
                                           [](const Scene& part) { return part.height > tall_part; });
  std::stable_sort(parts.begin(), small, [](const Scene& a, const Scene& b) { return a.height > b.height; });

  const double gap = part_gap(width);
  Scene page;
  page.reserve(parts);
  Point at;
  for (auto part = parts.begin(); part != small; ++part) {
    if (at.x + part->width > width) at = {0, page.height + gap};
    const double next = at.x + part->width + gap;
    page.place(std::move(*part), at);
    at.x = next;
  }
  if (page.width > 0.7 * width) width = page.width;
  parts.erase(parts.begin(), fill_gap(page, {at, width - at.x, page.height - at.y}, small, parts.end()));
  const double top = page.height > 0 ? page.height + gap : 0;
  const std::vector<Point> corners = in_columns({parts.begin(), parts.end()}, width, island_gaps);
  for (std::size_t i = 0; i < parts.size(); ++i) page.place(std::move(parts[i]), corners[i] + Point{0, top});
  return page;
}

Scene pack_in_frames(std::map<std::string, std::vector<Scene>> parts) {
  std::vector<Scene> blocks;
  for (auto& frame : parts) {
    if (frame.first.empty()) continue;
    blocks.push_back(framed(pack(std::move(frame.second)), frame.first));
  }
  for (Scene& part : parts[""]) blocks.push_back(std::move(part));
  return pack(std::move(blocks));
}

Scene frame_title(const std::string& vhost) {
  Scene title;
  title.write(wrap("vhost " + visible(vhost), heading_font, 600), {.font = heading_font, .colour = muted_ink},
              {});
  return title;
}

}  // namespace rabbitmq_graph
