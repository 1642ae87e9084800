#include <algorithm>

#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "wiki/page_line.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::size_t code_indent = 4;
constexpr std::size_t quote_container = 0;

std::size_t run_of(std::string_view text, std::string_view characters) {
  return std::min(text.find_first_not_of(characters), text.size());
}

/// The length of a leading `-` or `12.`; 0 if the text starts no list item.
std::size_t bullet_length(std::string_view text) {
  const std::size_t digits = run_of(text, "0123456789");
  const std::string_view signs = digits > 0 ? ".)" : "-*+";
  if (digits == text.size() || signs.find(text[digits]) == std::string_view::npos) return 0;
  return trim(text.substr(digits + 1, 1)).empty() ? digits + 1 : 0;
}

/// Such as `* * *`, or the `===` under a heading.
bool is_rule(std::string_view text) { return text.size() >= 3 && run_of(text, "-*_= ") == text.size(); }

/// MkDocs indents the content of its notes and tabs as deep as code.
bool is_admonition(std::string_view text) {
  return text.starts_with("!!! ") || text.starts_with("???") || text.starts_with("=== \"");
}

std::string without_code_spans(std::string_view text) {
  static const Pattern span_or_escape(R"(\\.|(?<!`)(`++).*?(?<!`)\1(?!`))");
  return text.find("<!--") == std::string_view::npos ? std::string(text) : span_or_escape.replace(text, "''");
}

}  // namespace

/// Walks over the start of a line, where a tab reaches to the next fourth column.
class MarkdownLines::Cursor {
 public:
  explicit Cursor(std::string_view line) : line_(line) { pass_blanks(); }

  /// The columns of blanks before `rest` that no container has claimed.
  std::size_t indent() const { return column_ - claimed_; }
  std::string_view rest() const { return line_.substr(at_); }
  const std::string& margin() const { return margin_; }

  void claim(std::size_t columns) { claimed_ += std::min(columns, indent()); }

  /// Passes a `>` or a bullet, and returns the width of the item that it starts.
  std::size_t pass_sign(std::size_t length) {
    const std::size_t start = claimed_;
    const bool is_quote = rest().starts_with('>');
    margin_.append(length, is_quote ? '>' : ' ');
    at_ += length;
    claimed_ = column_ += length;
    pass_blanks();
    const std::size_t gap = is_quote || rest().empty() || indent() > code_indent ? 1 : indent();
    const std::size_t width = claimed_ + gap - start;
    claim(gap);
    return width;
  }

 private:
  void pass_blanks() {
    for (; rest().starts_with(' ') || rest().starts_with('\t'); ++at_) {
      column_ += line_[at_] == '\t' ? code_indent - column_ % code_indent : 1;
      margin_ += line_[at_];
    }
  }

  std::string_view line_;
  std::string margin_;
  std::size_t at_ = 0;
  std::size_t column_ = 0;
  std::size_t claimed_ = 0;
};

/// Returns how many of the open lists and quotes the line is in.
std::size_t MarkdownLines::continue_containers(Cursor& cursor) const {
  std::size_t depth = 0;
  for (; depth < containers_.size(); ++depth) {
    const std::size_t width = containers_[depth];
    if (width == quote_container) {
      if (cursor.indent() >= code_indent || !cursor.rest().starts_with('>')) break;
      cursor.pass_sign(1);
    } else {
      // People often leave the lines of a fence in a list unindented.
      if (cursor.indent() < width && !cursor.rest().empty() && !in_code()) break;
      cursor.claim(width);
    }
  }
  return depth;
}

bool MarkdownLines::open_container(Cursor& cursor, std::size_t depth) {
  constexpr std::size_t deepest = 64;
  const bool is_quote = cursor.rest().starts_with('>');
  const std::size_t length = is_quote ? 1 : is_rule(cursor.rest()) ? 0 : bullet_length(cursor.rest());
  if (length == 0 || cursor.indent() >= code_indent || depth == deepest) return false;
  containers_.resize(depth);
  const std::size_t width = cursor.pass_sign(length);
  containers_.push_back(is_quote ? quote_container : width);
  in_paragraph_ = false;
  return true;
}

bool MarkdownLines::opens_fence(std::string_view body) {
  if (!body.starts_with("```") && !body.starts_with("~~~")) return false;
  const std::string_view fence = body.substr(0, run_of(body, body.substr(0, 1)));
  if (fence[0] == '~' || body.find('`', fence.size()) == std::string_view::npos) fence_ = fence;
  return in_code();
}

PageLine MarkdownLines::take(std::string_view line) {
  using enum PageLine::Context;
  Cursor cursor(line);
  std::size_t depth = continue_containers(cursor);
  if (in_code() && depth == containers_.size()) {
    const std::string_view body = trim(cursor.rest());
    if (cursor.indent() < code_indent && body.starts_with(fence_) && run_of(body, fence_) == body.size())
      fence_.clear();
    return {.context = enclosed_code, .body = body};
  }
  fence_.clear();
  while (open_container(cursor, depth)) ++depth;

  const std::string_view body = trim(cursor.rest());
  const bool is_deep = cursor.indent() >= code_indent;
  const PageLine::Context context = !is_deep ? text : in_paragraph_ ? indented_text : indented_code;
  const bool is_paragraph =
      !body.empty() && (is_deep ? in_paragraph_
                                : !opens_fence(body) && !body.starts_with('#') && !body.starts_with("<!--") &&
                                      !is_rule(body) && !is_admonition(body));
  // A paragraph may go on without the indent of its list.
  if (!is_paragraph || !in_paragraph_) containers_.resize(depth);
  if (!is_deep && is_admonition(body)) containers_.push_back(cursor.indent() + code_indent);
  in_paragraph_ = is_paragraph;
  return {context, cursor.margin(), body, without_code_spans(body)};
}

}  // namespace rabbitmq_graph
