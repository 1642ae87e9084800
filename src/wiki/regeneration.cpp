#include "rabbitmq_graph/wiki/regeneration.hpp"

#include <algorithm>
#include <set>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "wiki/embedding.hpp"

namespace rabbitmq_graph {
namespace {

constexpr int most_attempts = 3;
constexpr std::size_t most_lines_shown = 20;

template <typename Action>
auto at_marker(const Page& page, const Block& block, Action action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Error("{}:{}: {}", page.name(), block.line, error.what());
  }
}

/// Without what editors and Git change on their own: line ends, and the blanks before them.
std::string essence_of(std::string_view text) {
  const std::string plain = with_plain_newlines(text);
  std::string essence;
  for (const std::string_view line : split(plain, '\n'))
    essence.append(line.substr(0, line.find_last_not_of(" \t") + 1)) += '\n';
  return essence;
}

/// The lines of `text` that `other` lacks.
std::string lines_only_in(std::string_view text, std::string_view other, char sign) {
  std::multiset<std::string_view> others;
  for (const std::string_view line : split(other, '\n')) others.insert(trim(line));
  std::string report;
  std::size_t count = 0;
  for (const std::string_view line : split(text, '\n')) {
    if (trim(line).empty() || !others.extract(trim(line)).empty()) continue;
    if (++count <= most_lines_shown) report += fmt::format("  {} {}\n", sign, visible(trim(line)));
  }
  if (count > most_lines_shown)
    report += fmt::format("  {} ... and {} more\n", sign, count - most_lines_shown);
  return report;
}

}  // namespace

PageUpdate::PageUpdate(std::unique_ptr<Page> page, MarkerReader read_marker)
    : page_(std::move(page)), read_marker_(std::move(read_marker)) {
  read();
}

void PageUpdate::read() {
  text_ = page_->read();
  blocks_ = find_blocks(text_, page_->markup(), page_->name());
  drawings_.clear();
  for (const Block& block : blocks_) {
    drawings_.push_back(
        at_marker(*page_, block, [&] { return read_marker_(block.options, formats_for(page_->markup())); }));
  }
}

void PageUpdate::draw() {
  revision_ = {};
  std::vector<std::string> new_pictures(blocks_.size());
  std::string text;
  std::size_t kept_from = 0;
  std::size_t pictures = 0;
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    const Block& block = blocks_[i];
    const std::string& format = drawings_[i].format;
    std::string rendered = at_marker(*page_, block, drawings_[i].render);
    if (is_picture(format)) {
      Attachment picture{fmt::format("{}-rabbitmq-graph-{}.{}", page_->picture_prefix(), ++pictures, format),
                         std::move(rendered)};
      rendered = picture.name;
      if (!page_->has(picture)) {
        new_pictures[i] = picture.name;
        revision_.pictures.push_back(std::move(picture));
      }
    }
    text.append(text_, kept_from, block.begin - kept_from)
        .append(embed(rendered, format, page_->markup(), block));
    kept_from = block.end;
  }
  text.append(text_, kept_from);

  const std::string stored = text == text_ ? text : page_->as_stored(text);
  const std::vector<Block> new_blocks = find_blocks(stored, page_->markup(), page_->name());
  if (new_blocks.size() != blocks_.size())
    throw Error("{}: the new text would upset its markers", page_->name());
  stale_.clear();
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    std::string content = essence_of(new_blocks[i].content(stored));
    const bool differs = content != essence_of(blocks_[i].content(text_));
    if (differs && !revision_.text) revision_.text = text;
    if (differs || !new_pictures[i].empty()) stale_.push_back({i, std::move(content), new_pictures[i]});
  }
  revision_.summary = "rabbitmq-graph regenerated " + regenerated();
}

std::string PageUpdate::regenerated() const {
  std::vector<std::string> parts;
  for (const Stale& stale : stale_) {
    const std::string& format = drawings_[stale.block].format;
    const char* what = is_picture(format)                              ? "picture"
                       : format == "markdown" || format == "mediawiki" ? "tables"
                                                                       : "diagram";
    parts.push_back(fmt::format("the {} at line {}", what, blocks_[stale.block].line));
  }
  return join(parts, ", ");
}

std::string PageUpdate::stale_report() const {
  const std::string name = visible(page_->name());
  std::string report = is_stale() ? "" : name + ": up to date\n";
  for (const Stale& stale : stale_) {
    const Block& block = blocks_[stale.block];
    report += fmt::format("{}:{}: stale\n", name, block.line);
    if (!stale.picture.empty())
      report += fmt::format("  {} is missing or out of date\n", visible(stale.picture));
    const std::string old = essence_of(block.content(text_));
    report += lines_only_in(old, stale.content, '-') + lines_only_in(stale.content, old, '+');
  }
  return report;
}

void PageUpdate::prepare() { page_->prepare(std::move(revision_)); }

std::string PageUpdate::commit() {
  for (int attempt = 1; is_stale() && !page_->commit(); ++attempt) {
    std::set<std::string, std::less<>> seen{""};
    for (const Block& block : blocks_) seen.emplace(block.content(text_));
    read();
    draw();
    const auto is_their_work = [&](const Stale& stale) {
      return !seen.contains(blocks_[stale.block].content(text_));
    };
    if (attempt == most_attempts || std::any_of(stale_.begin(), stale_.end(), is_their_work)) {
      throw Error("{} was edited by someone else meanwhile, and their edit is kept; run again",
                  page_->name());
    }
    prepare();
  }
  return visible(page_->name()) + (is_stale() ? ": regenerated " + regenerated() : ": up to date") + "\n";
}

}  // namespace rabbitmq_graph
