#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "rabbitmq_graph/support/pattern.hpp"

namespace rabbitmq_graph {

/// Patterns that are matched together. A broker may have a policy for each queue, so those like
/// `^orders\.eu$` are looked up by their fixed text, and not tried one by one.
class PatternSet {
 public:
  void add(Pattern pattern);

  /// The numbers of those that may match, counted from 0 as they were added; in rising order.
  std::vector<std::size_t> candidates(std::string_view text) const;

  const Pattern& operator[](std::size_t number) const { return patterns_[number]; }

 private:
  using Numbers = std::vector<std::size_t>;
  using Span = std::pair<std::size_t, std::size_t>;  ///< Offset and length.

  std::vector<Pattern> patterns_;
  std::map<Span, std::unordered_map<std::string, Numbers>> by_fixed_text_;
};

}  // namespace rabbitmq_graph
