#pragma once

#include <fmt/format.h>

#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/layout/scene.hpp"

namespace rabbitmq_graph {

/// Says how to get an overview if a picture of a topology is too large for a README.
inline void advise_on_size(const Scene& scene, const FormatInput& input) {
  constexpr double max_readme_width = 1800;  // Twice what a README has, which leaves names 6 pixels high.
  if (scene.width <= max_readme_width || !input.notice || input.graph == nullptr || is_grouped(input.diagram))
    return;
  input.notice(
      fmt::format("the picture is {} by {} points, too large to read in a README; "
                  "--group-by=prefix, owner or vhost gives an overview",
                  scene.width, scene.height));
}

}  // namespace rabbitmq_graph
