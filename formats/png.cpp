#include "picture.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/layout/engines.hpp"
#include "rabbitmq_graph/layout/painter.hpp"

namespace rabbitmq_graph {
namespace {

/// Drawing takes four bytes a pixel, and so does viewing. A page of this area is also within Cairo's limit of
/// 32,767 pixels a side.
constexpr double max_megapixels = 100;

/// Small pictures get more pixels, to stay sharp on dense screens.
double scale_for(double megapixels) {
  if (megapixels <= 0.5) return 2;
  return megapixels <= 2 ? 1.5 : 1;
}

}  // namespace

std::string render_png(const FormatInput& input) {
  const Scene scene = lay_out(input.diagram, input.layout);
  const double megapixels = scene.width * scene.height / 1e6;
  if (megapixels > max_megapixels) {
    throw Error(
        "a readable PNG would be {} by {} pixels, over the limit of {} megapixels; use --format=svg or "
        "--format=html, get an overview with --group-by, or draw a part with --focus, --include or --vhost",
        scene.width, scene.height, max_megapixels);
  }
  advise_on_size(scene, input);
  return paint(scene, Picture::png, scale_for(megapixels));
}

}  // namespace rabbitmq_graph
