#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rabbitmq_graph/flow/graph.hpp"
#include "rabbitmq_graph/views/diagram.hpp"
#include "rabbitmq_graph/views/filter.hpp"

namespace rabbitmq_graph {

enum class LabelDetail { entity, actions, queue_name };

template <>
inline constexpr auto enum_names<LabelDetail> = std::to_array<std::string_view>({"entity", "actions",
                                                                                 "queue_name"});

struct AppsOptions {
  bool applications_only = false;
  std::vector<LabelDetail> label_detail{LabelDetail::actions};
};

/// The node for a vertex, as the flow view shows it.
Node node_of(const Graph& graph, std::size_t vertex);
std::string node_id(const Graph& graph, std::size_t vertex);

/// What the source could not see, for `Diagram::notes`.
std::vector<std::string> unseen_notes(const Topology& topology);

/// Each filter narrows what the one before it left.
Diagram flow_view(const Graph& graph, const std::vector<Filter>& filters = {});
Diagram apps_view(const Graph& graph, const AppsOptions& options = {},
                  const std::vector<Filter>& filters = {});
Diagram services_view(const Graph& graph, const std::vector<Filter>& filters = {});

/// One line of the table of views.
struct ViewKind {
  View view;
  std::string_view summary;
  Diagram (*draw)(const Graph&, const AppsOptions&, const std::vector<Filter>&);
};

std::span<const ViewKind> all_views();

/// The view, with what the filters focus on marked.
Diagram draw_view(View view, const Graph& graph, const AppsOptions& options,
                  const std::vector<Filter>& filters);

/// Throws Error, with a suggestion, for a focus that is neither in the graph nor among the names that only
/// the view gives. `drawn` is that view with these filters.
void require_focus(const std::vector<Filter>& filters, const Graph& graph, const Diagram& drawn);

/// What `--view=auto` picks.
View choose_view(const Topology& topology);

}  // namespace rabbitmq_graph
