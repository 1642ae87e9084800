#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "rabbitmq_graph/check/house_rules.hpp"
#include "rabbitmq_graph/flow/graph.hpp"
#include "rabbitmq_graph/flow/selection.hpp"

namespace rabbitmq_graph {

/// One fault of one object.
struct Finding {
  std::string kind;  ///< A Kind's name, `policy` or `account`.
  std::string vhost;
  std::string name;
  std::string message;                ///< Reads on from the object's name.
  std::vector<std::string> path;      ///< A line for each hop, where the fault is a way that messages take.
  std::vector<std::size_t> vertices;  ///< What it concerns, for filters; its own first.
};

using Findings = std::vector<Finding>;

Finding finding_at(const Graph& graph, std::size_t vertex, std::string message);

/// The result of one built-in check or one house rule.
struct Verdict {
  std::string id;
  Severity severity = Severity::error;
  std::string advice;
  Findings findings;
  std::string unchecked;  ///< What the source could not show to a house rule; empty if it showed all.
};

struct CheckResult {
  std::vector<Verdict> verdicts;  ///< Errors first.
  std::size_t silenced = 0;

  std::size_t count(Severity severity) const;
};

std::vector<std::string> builtin_check_ids();

/// Judges the whole graph, and reports the findings that concern the selection.
CheckResult check_topology(const Graph& graph, const HouseRules& rules, const Selection& selection);

}  // namespace rabbitmq_graph
