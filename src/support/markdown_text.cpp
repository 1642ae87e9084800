#include "rabbitmq_graph/support/markdown_text.hpp"

#include <cctype>

#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {

std::string markdown_text(std::string_view text) {
  const std::string shown = visible(text);
  const auto in_word = [&](std::size_t at) {
    return at < shown.size() && std::isalnum(static_cast<unsigned char>(shown[at])) != 0;
  };
  std::string escaped;
  for (std::size_t i = 0; i < shown.size(); ++i) {
    const char c = shown[i];
    const bool at_edge = i == 0 || i + 1 == shown.size();
    // An underscore inside a word means nothing, and the gem prints it bare.
    const bool emphasis = c == '_' && !(i > 0 && in_word(i - 1) && in_word(i + 1));
    const bool link = (c == ':' && shown.compare(i, 3, "://") == 0) || (c == '.' && escaped.ends_with("www"));
    if (c == '<' || c == '>' || c == '&') {
      escaped += escape_markup({&c, 1});
    } else if (c == ' ' && at_edge) {
      escaped += "&#32;";
    } else {
      if (emphasis || link || std::string_view("\\`*[]|~$").find(c) != std::string_view::npos ||
          (c == '#' && at_edge))
        escaped += '\\';
      escaped += c;
    }
  }
  return escaped;
}

std::string markdown_line(std::string_view text) {
  static const Pattern list_marker(R"(^(\d*)([-+.)])(?= ))");
  return list_marker.replace(markdown_text(text), R"($1\$2)");
}

}  // namespace rabbitmq_graph
