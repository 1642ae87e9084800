#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/wiki/markers.hpp"

namespace rabbitmq_graph {

/// The formats that a page can show. The first is the default.
std::vector<std::string> formats_for(Markup markup);

/// Whether the format is a file of its own, to which the page links.
bool is_picture(std::string_view format);

/// A block's new content for a rendered format, or for the name of a picture.
std::string embed(std::string_view rendered, std::string_view format, Markup markup, const Block& block);

}  // namespace rabbitmq_graph
