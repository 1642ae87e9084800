#include "rabbitmq_graph/wiki/markers.hpp"

#include <algorithm>
#include <optional>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view end_marker = "<!-- /rabbitmq-graph -->";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

std::size_t run_of(std::string_view text, std::string_view characters) {
  return std::min(text.find_first_not_of(characters), text.size());
}

/// Follows a page line by line, to tell code from text.
class CodeTracker {
 public:
  explicit CodeTracker(Markup markup) : markup_(markup) {}

  /// Whether the line starts in code.
  bool take(std::string_view line) {
    const bool was_open = is_open();
    if (markup_ == Markup::wikitext) {
      follow_tags(lower_case(line));
      return was_open;
    }
    follow_fences(line);
    const std::string_view indent = line.substr(0, run_of(line, " \t"));
    return was_open || indent.size() >= 4 || indent.find('\t') != npos;
  }

  bool is_open() const { return !closer_.empty(); }

 private:
  void follow_fences(std::string_view line) {
    // A fence may open after the bullet or number of a list item.
    const std::size_t column = run_of(line, is_open() ? " \t" : " \t-*+.)0123456789");
    const std::string_view rest = trim(line.substr(column));
    if (!rest.starts_with("```") && !rest.starts_with("~~~")) return;
    const std::string_view fence = rest.substr(0, run_of(rest, rest.substr(0, 1)));
    if (is_open()) {
      if (fence == rest && fence.starts_with(closer_) && column < fence_column_ + 4) closer_.clear();
    } else if (fence[0] == '~' || rest.find('`', fence.size()) == npos) {
      closer_ = fence;
      fence_column_ = column;
    }
  }

  void follow_tags(std::string_view line) {
    for (std::size_t at = 0; (at = line.find('<', at)) != npos; ++at) {
      const std::string_view tag = line.substr(at, line.find_first_of("<>", at + 1) - at);
      const std::string_view name = tag.substr(1, tag.find_first_of(" \t") - 1);
      if (is_open()) {
        if (name == closer_) closer_.clear();
      } else if (!tag.ends_with('/') &&
                 (name == "pre" || name == "nowiki" || name == "syntaxhighlight" || name == "source")) {
        closer_ = "/" + std::string(name);
      }
    }
  }

  Markup markup_;
  std::string closer_;
  std::size_t fence_column_ = 0;
};

/// What follows `<!-- WORD` at the start of a line.
std::optional<std::string_view> after_word(std::string_view line, std::string_view word) {
  line = trim(line);
  if (!line.starts_with("<!--")) return std::nullopt;
  line = trim(line.substr(4));
  if (!line.starts_with(word)) return std::nullopt;
  line.remove_prefix(word.size());
  if (!line.empty() && run_of(line, " \t") == 0 && !line.starts_with("-->")) return std::nullopt;
  return trim(line);
}

}  // namespace

std::vector<Block> find_blocks(std::string_view text, Markup markup, const std::string& page) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw Error("{} is UTF-16; save it as UTF-8", page);
  std::vector<Block> blocks;
  bool in_block = false;
  CodeTracker code(markup);
  std::size_t number = 0;
  for (std::size_t next = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
       next < text.size();) {
    const std::size_t start = next;
    const std::string_view line = text.substr(start, text.find_first_of("\r\n", start) - start);
    const std::string_view rest_of_page = text.substr(start + line.size());
    const std::string_view newline = rest_of_page.substr(0, rest_of_page.starts_with("\r\n") ? 2 : 1);
    next = start + line.size() + newline.size();
    ++number;
    if (code.take(line)) continue;
    const auto opening = after_word(line, "rabbitmq-graph");
    const auto closing = after_word(line, "/rabbitmq-graph");
    if (!opening && !closing) continue;

    const std::string_view rest = opening ? *opening : *closing;
    if (!rest.ends_with("-->") || rest.find("-->") != rest.size() - 3 || (closing && rest != "-->")) {
      throw Error("{}:{}: a marker takes one whole line, and ends with \"-->\"", page, number);
    }
    if (opening && in_block) break;
    if (closing && !in_block) throw Error("{}:{}: this end marker has no marker before it", page, number);
    if (opening) {
      blocks.push_back({number, std::string(trim(rest.substr(0, rest.size() - 3))),
                        std::string(markup == Markup::markdown ? run_of(line, " ") : 0, ' '),
                        std::string(newline), next});
    } else {
      blocks.back().end = start;
    }
    in_block = !in_block;
  }
  if (in_block) {
    throw Error("{}:{}: this marker has no end; add the line {}{}", page, blocks.back().line, end_marker,
                code.is_open() ? ", or close the code that hides it" : "");
  }
  if (blocks.empty()) {
    throw Error("{}:1: no marker outside code; add the lines <!-- rabbitmq-graph --format={} --> and {}",
                page, markup == Markup::markdown ? "mermaid" : "png", end_marker);
  }
  return blocks;
}

}  // namespace rabbitmq_graph
