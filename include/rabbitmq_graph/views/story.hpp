#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/check/check.hpp"
#include "rabbitmq_graph/diff/diff.hpp"
#include "rabbitmq_graph/flow/route.hpp"
#include "rabbitmq_graph/views/diagram.hpp"
#include "rabbitmq_graph/views/filter.hpp"

namespace rabbitmq_graph {

struct Remark {
  std::string text;
  std::string tone;  ///< The name of a Change or a Severity, or empty.
  std::vector<std::string> details;
  std::vector<std::string> nodes;  ///< The ids of what it is about. It links to the first that is drawn.
};

struct RemarkList {
  std::string title;
  std::string advice;
  std::vector<Remark> remarks;
  bool marks = false;  ///< Whether each remark's nodes get a sign.
};

/// What the page says beside a diagram. Its text is raw.
struct Story {
  std::string title;  ///< Empty for a whole topology.
  std::vector<RemarkList> lists;
  std::vector<Diagram> views;  ///< Further ones, for links to what the diagram lacks.
};

Story findings_story(const Graph& graph, const CheckResult& result);
Story route_story(const Graph& graph, const Journey& journey);
Story diff_story(const Graph& before, const Graph& after, const Diff& diff, const Filter& filter,
                 std::string title);
Story impact_story(const std::vector<Affected>& affected, std::string title);

}  // namespace rabbitmq_graph
