#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "layout/sketch.hpp"
#include "rabbitmq_graph/layout/scene.hpp"

namespace rabbitmq_graph {

struct Gaps {
  double row = 0;
  double column = 0;
  double band = 0;
};

/// Each block's corner when they are set in order like a newspaper: down each column, columns side by side,
/// and bands of columns one under the other. As low as it can be within `width`, unless a block is wider.
std::vector<Point> in_columns(const std::vector<Size>& blocks, double width, Gaps gaps);

/// The area that a block takes, with room around it.
double area_of(Size block);

/// The width at which that area makes a landscape page.
double page_width(double area);

/// The room between the tall parts of a page, which grows with it so that they stay apart from afar.
double part_gap(double page_width);

/// What decides where on the page an unconnected part goes.
enum class Role {
  entry,  ///< On top.
  plain,
  unbound_queue,  ///< These two come last, each sort under a heading if there are several.
  idle_exchange,
};

/// The role of a part that begins at `item`, if it is no entry.
Role role_of(const Sketch& sketch, std::size_t item);

using PartsByRole = std::map<Role, std::vector<Scene>>;
using PartsByFrame = std::map<std::string_view, PartsByRole>;

/// Sets out unconnected parts: each vhost's in a titled frame, and then the frames. Parts under "" get none.
Scene pack_in_frames(PartsByFrame parts);

/// The room between a frame and what is in it, and the title that it carries.
inline constexpr double frame_padding = 16;
Scene frame_title(std::string_view vhost);

}  // namespace rabbitmq_graph
