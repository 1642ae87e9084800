#include "rabbitmq_graph/wiki/markers.hpp"

#include <optional>
#include <utility>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "wiki/page_line.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::string_view end_marker = "<!-- /rabbitmq-graph -->";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view marker_start = R"(<!--\s*+/?rabbitmq-graph(?=\s|-->|$))";

/// Pairs the markers of a page. One that it passed over by mistake would make two blocks into one and cost
/// the prose between them, or leave a stale block unreported, so whatever is in doubt is an error.
class BlockFinder {
 public:
  explicit BlockFinder(const std::string& page) : page_(page) {}

  /// The line and its `newline` lie between those offsets.
  void take(const PageLine& line, std::string_view newline, std::size_t start, std::size_t next) {
    ++number_;
    if (line.context != PageLine::Context::enclosed_code) hidden_marker_ = 0;
    if (!is_live_marker(line)) return;
    const std::optional<std::string> options = options_in(line.body);
    if (options && in_block_) fail_without_end("");
    if (!options && !in_block_) fail(number_, "this end marker has no marker before it");
    if (options && line.context == PageLine::Context::indented_text)
      fail(number_,
           "this marker is indented as code but follows text; indent it less, or put an example in a fence");
    if (options) {
      blocks_.push_back({number_, *options, line.margin, std::string(newline), next});
    } else {
      blocks_.back().end = start;
    }
    in_block_ = !in_block_;
  }

  std::vector<Block> finish(bool in_code) {
    if (in_block_) fail_without_end("");
    if (in_code && hidden_marker_ != 0) fail(hidden_marker_, "this marker is in code that is never closed");
    return std::move(blocks_);
  }

 private:
  bool is_live_marker(const PageLine& line) {
    if (line.body.find("rabbitmq-graph") == std::string_view::npos) return false;
    if (line.context == PageLine::Context::enclosed_code) {
      if (!at_start_.matches(line.body)) return false;
      if (in_block_) fail_without_end(", or close the code that hides it");
      if (hidden_marker_ == 0) hidden_marker_ = number_;
      return false;
    }
    // What we write into a block holds no examples, so there every marker counts.
    return (in_block_ || line.context != PageLine::Context::indented_code) && anywhere_.matches(line.prose);
  }

  /// Nothing for an end marker.
  std::optional<std::string> options_in(std::string_view marker) const {
    if (at_start_.matches(marker) && marker.find("-->") == marker.size() - 3) {
      const std::string_view words = trim(marker.substr(4, marker.size() - 7));
      if (words == "/rabbitmq-graph") return std::nullopt;
      if (!words.starts_with('/'))
        return std::string(trim(words.substr(std::string_view("rabbitmq-graph").size())));
    }
    fail(number_, R"(a marker takes one whole line, and ends with "-->")");
  }

  [[noreturn]] void fail_without_end(std::string_view advice) const {
    fail(blocks_.back().line, fmt::format("this marker has no end; add the line {}{}", end_marker, advice));
  }

  [[noreturn]] void fail(std::size_t line, std::string_view message) const {
    throw Error("{}:{}: {}", page_, line, message);
  }

  const std::string& page_;
  Pattern anywhere_{std::string(marker_start)};
  Pattern at_start_{fmt::format("^{}", marker_start)};
  std::vector<Block> blocks_;
  bool in_block_ = false;
  std::size_t number_ = 0;
  std::size_t hidden_marker_ = 0;  ///< The line of the first marker in the code that is open.
};

template <typename Lines>
std::vector<Block> blocks_in(std::string_view text, const std::string& page) {
  Lines lines;
  BlockFinder finder(page);
  for (std::size_t next = text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
       next < text.size();) {
    const std::size_t start = next;
    const std::string_view line = text.substr(start, text.find_first_of("\r\n", start) - start);
    const std::string_view rest_of_page = text.substr(start + line.size());
    const std::string_view newline = rest_of_page.substr(0, rest_of_page.starts_with("\r\n") ? 2 : 1);
    next = start + line.size() + newline.size();
    finder.take(lines.take(line), newline, start, next);
  }
  return finder.finish(lines.in_code());
}

}  // namespace

std::vector<Block> find_blocks(std::string_view text, Markup markup, const std::string& page) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    throw Error("{} is UTF-16; save it as UTF-8", page);
  std::vector<Block> blocks = markup == Markup::markdown ? blocks_in<MarkdownLines>(text, page)
                                                         : blocks_in<WikitextLines>(text, page);
  if (blocks.empty()) {
    throw Error("{}:1: no marker outside code; add the lines <!-- rabbitmq-graph --format={} --> and {}",
                page, markup == Markup::markdown ? "mermaid" : "png", end_marker);
  }
  return blocks;
}

}  // namespace rabbitmq_graph
