#include "rabbitmq_graph/support/pattern_set.hpp"

#include <algorithm>

namespace rabbitmq_graph {
namespace {

struct FixedText {
  std::size_t offset = 0;
  std::string text;
};

/// What any match has at known offsets, as far as the pattern's start shows. The first may be empty.
std::vector<FixedText> fixed_texts_of(std::string_view source) {
  // Plain characters after a `^`, up to one that may be optional. An alternative, a comment or a quotation
  // anywhere could undo them.
  static const Pattern start(
      R"((?s)^(?!.*(?:\||\(\?#|\\[QE]))\^(?:(?:[\w.:/@-]|\\[[:punct:]])(?![?*{+])){0,255})");
  std::vector<FixedText> texts(1);
  const auto match = start.groups(source);
  const std::string plain = match ? match->front() : "";
  for (std::size_t i = 1, offset = 0; i < plain.size(); ++i, ++offset) {
    if (plain[i] == '.') {
      texts.push_back({offset + 1});
    } else {
      texts.back().text += plain[plain[i] == '\\' ? ++i : i];
    }
  }
  return texts;
}

}  // namespace

void PatternSet::add(Pattern pattern) {
  Numbers* fewest = nullptr;
  for (const auto& [offset, text] : fixed_texts_of(pattern.source())) {
    Numbers& numbers = by_fixed_text_[{offset, text.size()}][text];
    if (fewest == nullptr || numbers.size() < fewest->size()) fewest = &numbers;
  }
  fewest->push_back(patterns_.size());
  patterns_.push_back(std::move(pattern));
}

std::vector<std::size_t> PatternSet::candidates(std::string_view text) const {
  Numbers found;
  for (const auto& [span, by_text] : by_fixed_text_) {
    if (span.first + span.second > text.size()) continue;
    const auto alike = by_text.find(std::string(text.substr(span.first, span.second)));
    if (alike != by_text.end()) found.insert(found.end(), alike->second.begin(), alike->second.end());
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace rabbitmq_graph
