#pragma once

#include <optional>
#include <vector>

#include "rabbitmq_graph/flow/graph.hpp"

namespace rabbitmq_graph {

/// One step of `Flow` for all keys at once, as data, so that the page can walk it without knowing the rules.
struct Passage {
  std::size_t from = 0;
  std::size_t to = 0;
  const Connection* connection = nullptr;  ///< Null for the default exchange's implicit binding.
  Key takes = Key::any();
  std::optional<Key> gives;
  std::vector<Key> unless;        ///< Keys that do not come this way, because a binding takes them.
  bool headers_overrule = false;  ///< With the right headers, they do after all.
  bool needs_headers = false;     ///< A message without headers does not pass.
  bool doubtful = false;          ///< One without headers may pass, or may not.
};

/// Those of the connections, in their order, and then the implicit ones.
std::vector<Passage> passages_of(const Graph& graph);

}  // namespace rabbitmq_graph
