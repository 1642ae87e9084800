#pragma once

#include <string_view>
#include <vector>

#include "rabbitmq_graph/layout/bus_plan.hpp"
#include "rabbitmq_graph/layout/scene.hpp"

namespace rabbitmq_graph {

/// What leads each kind of line in a box.
inline constexpr std::string_view label_mark = "▸";
inline constexpr std::string_view outgoing_mark = "→";
inline constexpr std::string_view incoming_mark = "←";

/// A box for each spot, holding its line's labels and its references.
std::vector<Box> bus_boxes(const Sketch& sketch, const BusPlan& plan);

}  // namespace rabbitmq_graph
