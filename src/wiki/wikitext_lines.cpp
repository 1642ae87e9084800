#include <algorithm>
#include <array>

#include "rabbitmq_graph/support/text.hpp"
#include "wiki/page_line.hpp"

namespace rabbitmq_graph {

PageLine WikitextLines::take(std::string_view line) {
  constexpr std::array code_tags{"pre", "nowiki", "syntaxhighlight", "source", "graphviz"};
  PageLine taken{.context = in_code() ? PageLine::Context::enclosed_code : PageLine::Context::text,
                 .body = trim(line)};
  for (std::size_t at = 0; at < taken.body.size(); ++at) {
    if (!in_code()) taken.prose += taken.body[at];
    if (taken.body[at] != '<') continue;
    const std::string_view tag = taken.body.substr(at, taken.body.find_first_of("<>", at + 1) - at);
    const std::string name = lower_case(tag.substr(1, tag.find_first_of(" \t") - 1));
    if (in_code()) {
      if (name == closer_) closer_.clear();
    } else if (!tag.ends_with('/') && std::ranges::count(code_tags, name) > 0) {
      closer_ = "/" + name;
    }
  }
  return taken;
}

}  // namespace rabbitmq_graph
