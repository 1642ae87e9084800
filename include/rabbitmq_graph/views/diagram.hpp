#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

enum class View { apps, flow };

/// Why a node stands for something other than a named thing that exists.
enum class Status {
  normal,
  missing,  ///< Referred to, but not declared.
  unknown,  ///< The source cannot tell.
  unnamed,  ///< `default-consumer-tag`
  guessed,  ///< An application named after its account.
  absent,   ///< The apps view's `no-consumers` and `no-routing-key-binding`.
};

template <>
inline constexpr auto enum_names<View> = std::to_array<std::string_view>({"apps", "flow"});

/// Text in a Diagram is raw: a format must escape it.
struct Node {
  std::string id;  ///< Unique in its diagram, and the same from run to run.
  Ref ref;
  std::string type;  ///< An exchange's, a queue's or a module's.
  Status status = Status::normal;
  bool temporary = false;
  Change change = Change::none;
  std::string label;                  ///< From the notes; see `title_lines`.
  std::vector<std::string> captions;  ///< Short lines under the name: type, "missing", figures.
  std::string description;
  std::string format;
  std::string policy;
  Arguments arguments;
  Arguments policy_definition;
  std::optional<Stats> stats;
  bool context = false;  ///< In a diff, an unchanged neighbour.
};

struct Edge {
  std::size_t from = 0;  ///< Index into `nodes`.
  std::size_t to = 0;
  ConnectionKind kind = ConnectionKind::binding;
  std::string label;
  bool dangling = false;  ///< Part of a route without a publisher or a consumer: the gem's red.
  Change change = Change::none;
};

/// One row of the apps view. Its edges are `from -> via -> to`, or `from -> to` without an entity node.
struct Route {
  std::size_t from = 0;
  std::optional<std::size_t> via;
  std::size_t to = 0;
  std::string entity;
  std::vector<std::string> actions;
  std::string queue;
  std::string exchange;
  std::string routing_key;
  std::string vhost;
  std::string label;
  bool dangling = false;
};

/// What a view shows, complete and in a fixed order. Formats and layouts see nothing else.
struct Diagram {
  View view = View::flow;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<Route> routes;       ///< Apps view only. Each is also in `edges`, as kind `route`.
  std::vector<std::string> notes;  ///< What the source could not see: a line each, to print with the diagram.
  /// Apps view only: the exchanges and queues that routes pass through and the notes describe.
  std::vector<Node> passed;
};

/// `queue:VHOST:NAME`, or `application:NAME` for a kind without vhosts.
std::string node_id(const Ref& ref);

/// The lines that name a node, each passed through `visible`: the notes' label, else the name.
std::vector<std::string> title_lines(const Node& node);

/// The vhosts that have a node, sorted.
std::vector<std::string> vhosts_of(const Diagram& diagram);

/// For each node, the vhost in whose frame it belongs: its own, or for an application and the like the one
/// vhost that it touches. Empty for none. Only a flow view of several vhosts has frames.
std::vector<std::string> frame_of_nodes(const Diagram& diagram);
std::map<std::string, std::vector<std::size_t>> nodes_by_frame(const Diagram& diagram);

/// The marked nodes, with the marked edges (all, if that list is empty) and the routes that join them.
Diagram subdiagram(const Diagram& diagram, const std::vector<bool>& keep_node,
                   const std::vector<bool>& keep_edge = {});

}  // namespace rabbitmq_graph
