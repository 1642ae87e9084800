#include "picture.hpp"
#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/layout/engines.hpp"
#include "rabbitmq_graph/layout/svg_writer.hpp"

namespace rabbitmq_graph {

std::string render_svg(const FormatInput& input) {
  const Scene scene = lay_out(input.diagram, input.layout);
  advise_on_size(scene, input);
  return "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n" + svg_of(scene, input.diagram);
}

}  // namespace rabbitmq_graph
