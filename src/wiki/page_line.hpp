#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace rabbitmq_graph {

/// One line of a page, as far as markers are concerned.
struct PageLine {
  enum class Context {
    text,
    enclosed_code,  ///< In a fence, or in a tag such as `<pre>`.
    indented_code,
    indented_text,  ///< As deep as code, but straight after a paragraph, which it continues.
  };

  Context context = Context::text;
  std::string margin;     ///< What a further line needs in front to be in the same lists and quotes.
  std::string_view body;  ///< Without bullets, quote signs and blanks around it.
  std::string prose;      ///< The body without what is code within the line.
};

/// Follows a Markdown page line by line, by CommonMark's rules for lists, quotes and code.
class MarkdownLines {
 public:
  PageLine take(std::string_view line);
  bool in_code() const { return !fence_.empty(); }

 private:
  class Cursor;

  std::size_t continue_containers(Cursor& cursor) const;
  bool open_container(Cursor& cursor, std::size_t depth);
  bool opens_fence(std::string_view body);

  std::vector<std::size_t> containers_;  ///< The width of each open list item, and 0 for a quote.
  std::string fence_;
  bool in_paragraph_ = false;
};

/// Follows wikitext line by line, through the tags whose content is not wikitext.
class WikitextLines {
 public:
  PageLine take(std::string_view line);
  bool in_code() const { return !closer_.empty(); }

 private:
  std::string closer_;
};

}  // namespace rabbitmq_graph
