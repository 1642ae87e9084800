#include "parse/yaml_events.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/limits.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {

void YamlEvents::parse(const Document& document, const std::string& text) {
  try {
    std::istringstream stream(text);
    for (YAML::Parser parser(stream); parser.HandleNextDocument(*this);) continue;
  } catch (const YAML::Exception& problem) {
    const auto lines = split(text, '\n');
    const auto line = static_cast<std::size_t>(std::max(0, problem.mark.line));
    const bool tabbed = line < lines.size() && lines[line].find('\t') < lines[line].find_first_not_of(" \t");
    // After a colon the library quotes the file, which may be a secret.
    const std::string cause = problem.msg == "bad file"
                                  ? fmt::format("nested deeper than the limit of {} levels", max_nesting)
                                  : problem.msg.substr(0, problem.msg.find(": "));
    throw Error("{}:{}:{}: not valid YAML: {}{}", document.name, line + 1, problem.mark.column + 1,
                tabbed ? "indent with spaces, not tabs" : cause, likely_yaml_cause(document));
  }
}

// At a stray comma the library finds empty documents without end.
void YamlEvents::OnDocumentStart(Mark mark) {
  if (std::exchange(start_, mark.pos) == mark.pos) throw YAML::ParserException(mark, "stray punctuation");
}

std::string likely_yaml_cause(const Document& document) {
  const std::string_view text = document.text;
  for (std::size_t at = 0; (at = text.find("\u00A0", at)) != std::string_view::npos; ++at) {
    const std::size_t before = text.substr(0, at).find_last_not_of(' ');
    if (before == std::string_view::npos ||
        std::string_view("\r\n:-").find(text[before]) != std::string_view::npos) {
      return fmt::format("; there is a no-break space at {}, where YAML needs a plain one",
                         document.place(at));
    }
  }
  return "";
}

bool is_utf8(const std::string& text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; }) ||
         visible(text).find("\uFFFD") == std::string::npos || text.find("\uFFFD") != std::string::npos;
}

}  // namespace rabbitmq_graph
