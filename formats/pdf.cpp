#include <algorithm>

#include "picture.hpp"
#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/layout/engines.hpp"
#include "rabbitmq_graph/layout/painter.hpp"

namespace rabbitmq_graph {

std::string render_pdf(const FormatInput& input) {
  constexpr double max_page_side = 14'000;  // Viewers need not show more than 200 inches.
  const Scene scene = lay_out(input.diagram, input.layout);
  const double scale = std::min(1.0, max_page_side / std::max(scene.width, scene.height));
  advise_on_size(scene, input);
  return paint(scene, Picture::pdf, scale);
}

}  // namespace rabbitmq_graph
