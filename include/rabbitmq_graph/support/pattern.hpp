#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rabbitmq_graph {

/// A PCRE pattern, unanchored like RabbitMQ's own. Copies share one compiled form, so keep to one thread.
/// Throws Error for a malformed pattern, and for a match that runs away.
class Pattern {
 public:
  explicit Pattern(std::string source);

  bool matches(std::string_view text) const;

  /// The whole match and then each group, or nothing. A group that took no part is empty.
  std::optional<std::vector<std::string>> groups(std::string_view text) const;

  /// `text` with every match replaced; `$1` in the replacement is the first group.
  std::string replace(std::string_view text, std::string_view replacement) const;

  std::size_t group_count() const;

  const std::string& source() const;

 private:
  struct Compiled;
  std::shared_ptr<Compiled> compiled_;
};

}  // namespace rabbitmq_graph
