#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rabbitmq_graph/flow/flow.hpp"
#include "rabbitmq_graph/support/pattern.hpp"

namespace rabbitmq_graph {

/// The FILTER options. It hides things from a finished picture or report, and so never turns what it hides
/// into something missing or unconsumed.
struct Filter {
  std::vector<std::string> vhosts;
  std::vector<Pattern> include;
  std::vector<Pattern> exclude;
  std::vector<std::string> focus;      ///< Each is `NAME` or `KIND:NAME`.
  std::optional<Direction> direction;  ///< From the focus; nothing for both.
  std::optional<std::size_t> depth;

  bool keeps_all() const { return vhosts.empty() && include.empty() && exclude.empty() && focus.empty(); }
  bool focuses_on(const Ref& ref) const;
  bool looks(Direction way) const { return direction.value_or(way) == way; }
};

/// Which vertices the filters keep. A focus that names nothing keeps nothing; see `require_focus`.
std::vector<bool> select_vertices(const Graph& graph, const std::vector<Filter>& filters);

/// Whether one of the patterns matches.
bool any_matches(const std::vector<Pattern>& patterns, std::string_view name);

/// The error for a focus that is not among `known`.
[[noreturn]] void fail_unknown_focus(const std::string& focus, const std::vector<std::string>& known);

/// For a gate, which a mistyped filter would pass. Throws Error unless one of the graphs has each of the
/// filter's focuses, and something that it includes.
void require_matches(const Filter& filter, const std::vector<const Graph*>& graphs);

}  // namespace rabbitmq_graph
