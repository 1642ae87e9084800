#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace rabbitmq_graph {

enum class Markup { markdown, wikitext };

/// What stands between a marker and its end marker.
struct Block {
  std::size_t line = 0;  ///< The marker's.
  std::string options;
  std::string margin;   ///< Keeps a line in the marker's lists and quotes.
  std::string newline;  ///< As the marker's line ends.
  std::size_t begin = 0;
  std::size_t end = 0;

  std::string_view content(std::string_view page) const { return page.substr(begin, end - begin); }
};

/// Markers in code are examples, and are passed over. Throws Error, with `page` and the line, for a marker
/// without its partner or in a doubtful place, and if there is none.
std::vector<Block> find_blocks(std::string_view text, Markup markup, const std::string& page);

}  // namespace rabbitmq_graph
