#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "rabbitmq_graph/check/house_rules.hpp"
#include "rabbitmq_graph/flow/graph.hpp"
#include "rabbitmq_graph/flow/selection.hpp"

namespace rabbitmq_graph {

/// What several findings may have in common, and what cures them all.
struct Cause {
  std::string kind;
  std::string vhost;
  std::string name;
  std::string lead;  ///< Reads on from the name, up to a count of objects.
  std::string tail;  ///< Follows the count.
  auto operator<=>(const Cause&) const = default;
};

/// An application at one end of a backlog.
struct Contact {
  std::string name;
  std::string owner;
  bool is_guess = false;  ///< Only a key or a permission names it.
  auto operator<=>(const Contact&) const = default;
};

struct BacklogFacts {
  Stats stats;
  std::string owner;  ///< The queue's own.
  std::vector<Contact> readers;
  std::vector<Contact> senders;
};

/// One fault of one object, or one cause of the faults of several.
struct Finding {
  std::string kind;  ///< A Kind's name, or `policy`, `account`, `vhost`, `shovel` and the like.
  std::string vhost;
  std::string name;
  std::string message;                ///< Reads on from the object's name.
  std::vector<std::string> path;      ///< A line for each hop, where the fault is a way that messages take.
  std::vector<std::size_t> vertices;  ///< What it concerns, for filters; its own first.
  FilePlace place;
  std::optional<Cause> cause;
  std::vector<Finding> members;  ///< Of a cause: the findings that it stands for.
  std::optional<BacklogFacts> backlog;
};

using Findings = std::vector<Finding>;

/// The result of one built-in check or one house rule.
struct Verdict {
  std::string id;
  Severity severity = Severity::error;
  std::string advice;
  Findings findings;
  std::string unchecked;  ///< What the source could not show to it; empty if it showed all.
};

struct CheckResult {
  std::vector<Verdict> verdicts;  ///< Errors first.
  std::size_t silenced = 0;

  std::size_t count(Severity severity) const;
};

struct CheckOptions {
  bool backlogs = true;  ///< Where the topology has statistics.
  bool unused = false;
  /// The topology's version was put there by the user, so what a live broker has may be refused too.
  bool upgrade = false;
};

std::vector<std::string> builtin_check_ids();

/// Judges the whole graph, and reports the findings that concern the selection.
CheckResult check_topology(const Graph& graph, const HouseRules& rules, const Selection& selection,
                           const CheckOptions& options = {});

/// Whether a finding rests on the absence of a consumer that the broker may be about to list.
bool may_miss_consumer(const Graph& graph, const CheckResult& result, const CheckOptions& options);

}  // namespace rabbitmq_graph
