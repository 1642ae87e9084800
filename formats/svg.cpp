#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/layout/engines.hpp"
#include "rabbitmq_graph/layout/painter.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {

std::string render_svg(const FormatInput& input) {
  // Graphviz writes each hyphen as an entity, which would hide most names from grep.
  return replace_all(paint(lay_out(input.diagram, input.layout), Picture::svg), "&#45;", "-");
}

}  // namespace rabbitmq_graph
