#include "layout/packing.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <utility>

#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr double page_aspect = 1.5;
constexpr double max_column_height = 1500;
constexpr double tall_part = 240;
constexpr Gaps island_gaps{18, 40, 48};
constexpr Gaps section_gaps{8, 20, 24};
constexpr std::size_t min_parts_for_heading = 3;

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

double lowest(const std::vector<Point>& corners) {
  return corners.empty() ? 0 : std::ranges::max(corners, {}, &Point::y).y;
}

/// The corner of each block, and the size of them all.
struct Packing : Size {
  std::vector<Point> corners;
};

/// The tall blocks first, then the others in their order.
class Packer {
 public:
  explicit Packer(std::vector<Size> blocks) : blocks_(std::move(blocks)), order_(count_up(blocks_.size())) {
    page_.corners.resize(blocks_.size());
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
    // A column that just does not fit would leave its room empty, and the others long.
    const std::vector<Point> within = in_columns(rest, width, island_gaps);
    const std::vector<Point> beyond = in_columns(rest, width * 1.12, island_gaps);
    for (const Point corner : lowest(beyond) < 0.8 * lowest(within) ? beyond : within)
      place_next(top + corner);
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

Scene placed_at(std::vector<Scene> parts, const std::vector<Point>& corners) {
  Scene scene;
  for (std::size_t i = 0; i < parts.size(); ++i) scene.place(std::move(parts[i]), corners[i]);
  return scene;
}

std::vector<Size> sizes_of(const std::vector<Scene>& parts) { return {parts.begin(), parts.end()}; }

/// Parts of one sort under a heading.
Scene section(const std::string& heading, std::vector<Scene> parts, double width) {
  Scene scene;
  if (parts.empty()) return scene;
  scene.write({heading}, {.font = section_font, .colour = muted_ink}, {});
  const std::vector<Point> corners = in_columns(sizes_of(parts), std::max(width, scene.width), section_gaps);
  scene.add_below(placed_at(std::move(parts), corners), section_gaps.row);
  return scene;
}

Scene pack(PartsByRole parts) {
  std::vector<Scene>& plain = parts[Role::plain];
  double area = 0;
  for (auto& [role, members] : parts) {
    for (const Scene& part : members) area += area_of(part);
  }
  for (const Role role : {Role::unbound_queue, Role::idle_exchange}) {
    std::vector<Scene>& members = parts[role];
    std::size_t nodes = 0;
    for (const Scene& part : members) nodes += part.boxes.front().nodes.size();
    if (nodes < min_parts_for_heading)
      std::ranges::move(std::exchange(members, {}), std::back_inserter(plain));
  }
  Scene scene;
  for (Scene& entry : parts[Role::entry]) scene.add_below(std::move(entry), island_gaps.row);
  const std::vector<Point> corners = Packer(sizes_of(plain)).pack().corners;
  scene.add_below(placed_at(std::move(plain), corners), island_gaps.band);
  const double width = std::max(scene.width, page_width(area));
  scene.add_below(section("No binding: the default exchange feeds these queues, by name",
                          std::move(parts[Role::unbound_queue]), width),
                  section_gaps.band);
  scene.add_below(section("Exchanges with nothing bound", std::move(parts[Role::idle_exchange]), width),
                  section_gaps.band);
  return scene;
}

Scene framed(Scene content, std::string_view vhost) {
  Scene frame;
  frame.place(frame_title(vhost), {frame_padding, frame_padding / 2});
  frame.place(std::move(content), {frame_padding, frame.height + frame_padding / 2});
  frame.width = std::ceil(frame.width + frame_padding);
  frame.height += frame_padding;
  frame.frames.push_back({{}, frame.width, frame.height});
  return frame;
}

}  // namespace

std::vector<Point> in_columns(const std::vector<Size>& blocks, double width, Gaps gaps) {
  std::vector<Point> corners;
  const std::size_t bands = fill_columns(blocks, width, max_column_height, gaps, corners);
  // The lowest columns that need no further band are the most even ones.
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

Role role_of(const Sketch& sketch, std::size_t item) {
  const Node& node = sketch.node_of(item);
  if (!node.unbound || !sketch.items[item].in.empty()) return Role::plain;
  if (node.ref.kind == Kind::queue) return Role::unbound_queue;
  return sketch.items[item].out.empty() ? Role::idle_exchange : Role::plain;
}

Scene pack_in_frames(PartsByFrame parts) {
  PartsByRole page = std::move(parts[""]);
  parts.erase("");
  std::vector<Scene> frames;
  for (auto& [vhost, members] : parts) frames.push_back(framed(pack(std::move(members)), vhost));
  std::ranges::move(page[Role::plain], std::back_inserter(frames));
  page[Role::plain] = std::move(frames);
  return pack(std::move(page));
}

Scene frame_title(std::string_view vhost) {
  Scene title;
  title.write(wrap("vhost " + visible(vhost), heading_font, 600), {.font = heading_font, .colour = muted_ink},
              {});
  return title;
}

}  // namespace rabbitmq_graph
