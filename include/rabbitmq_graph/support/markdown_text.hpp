#pragma once

#include <string>
#include <string_view>

namespace rabbitmq_graph {

/// `text` so that GitHub-flavoured Markdown shows it as it is, in a paragraph or a table cell.
std::string markdown_text(std::string_view text);

}  // namespace rabbitmq_graph
