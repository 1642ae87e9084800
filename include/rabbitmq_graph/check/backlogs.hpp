#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "rabbitmq_graph/check/house_rules.hpp"
#include "rabbitmq_graph/flow/graph.hpp"

namespace rabbitmq_graph {

enum class BacklogCause { unread, stuck, slow, dead_letters };

/// A queue in which messages pile up right now. `check --stats` and the pictures of `--stats` both show
/// these.
struct Backlog {
  std::size_t queue = 0;
  BacklogCause cause = BacklogCause::unread;
  const Stats* stats = nullptr;

  Severity severity() const;

  /// In a few words, for a picture: `no consumer`.
  std::string reason() const;
};

/// Empty unless the topology has statistics.
std::vector<Backlog> find_backlogs(const Graph& graph);

/// `35/s`, `0.4/s`.
std::string rate_text(double per_second);

}  // namespace rabbitmq_graph
