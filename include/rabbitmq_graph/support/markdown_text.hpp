#pragma once

#include <string>
#include <string_view>

namespace rabbitmq_graph {

/// `text` so that GitHub-flavoured Markdown shows it as it is, in a paragraph or a table cell.
std::string markdown_text(std::string_view text);

/// The same for text that starts a line or a list item, where `- `, `+ ` or `1. ` would start a list.
std::string markdown_line(std::string_view text);

}  // namespace rabbitmq_graph
