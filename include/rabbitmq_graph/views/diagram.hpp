#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rabbitmq_graph/flow/affected.hpp"
#include "rabbitmq_graph/flow/evidence.hpp"
#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

enum class View { apps, flow, services };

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
inline constexpr auto enum_names<View> = std::to_array<std::string_view>({"apps", "flow", "services"});

/// How `check --stats` judges a queue, or the worst queue that a node stands for or reads.
enum class Alarm { none, warning, error };

template <>
inline constexpr auto enum_names<Alarm> = std::to_array<std::string_view>({"none", "warning", "error"});

/// What only some nodes have, and no picture shows.
struct NodeDetails {
  std::string description;
  std::string format;
  std::string owner;
  std::string policy;
  std::string operator_policy;
  Arguments arguments;
  Arguments settings;  ///< A queue's in effect, by their policy keys, if a policy has a part in them.
  Arguments policy_definition;
  Stats stats;
  bool operator==(const NodeDetails&) const = default;
};

/// Text in a Diagram is raw: a format must escape it.
struct Node {
  std::string id;  ///< Unique in its diagram, and the same from run to run.
  Ref ref;
  std::string type;  ///< An exchange's, a queue's or a module's.
  Status status = Status::normal;
  bool temporary = false;
  bool focused = false;  ///< What the user asked about.
  bool context = false;  ///< In a diff, an unchanged neighbour.
  Change change = Change::none;
  std::string label;                           ///< From the notes; see `title_lines`.
  std::vector<std::string> captions;           ///< Short lines under the name: type, "missing", figures.
  std::shared_ptr<const NodeDetails> details;  ///< Null if all are empty; see `details_of`.
  bool unbound = false;              ///< A RabbitMQ queue or exchange that is known to have no binding.
  std::vector<std::string> members;  ///< A group's, by id.
  Alarm alarm = Alarm::none;
  std::string alarm_reason;  ///< In words; also the last caption.
};

struct Edge {
  std::size_t from = 0;  ///< Index into `nodes`.
  std::size_t to = 0;
  ConnectionKind kind = ConnectionKind::binding;
  std::string label;
  bool dangling = false;  ///< Part of a route without a publisher or a consumer: the gem's red.
  Change change = Change::none;
  std::size_t count = 0;               ///< At a group, how many edges it stands for.
  Evidence evidence = Evidence::seen;  ///< In the services view, the best of its routes'.
  bool certain = true;
};

/// One sender, key, queue and reader. In the apps view its edges are `from -> via -> to`, or `from -> to`
/// without an entity node. In the services view, all the routes of a pair share one edge.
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
  std::size_t first_edge = 0;  ///< Index into `edges`.
  std::size_t last_edge = 0;   ///< Equal to `first_edge` if there is no `via`.

  // The services view's.
  Evidence evidence = Evidence::seen;
  bool certain = true;       ///< False if headers, a selector or an id in the key may keep messages away.
  bool is_answered = false;  ///< The reader replies, which is not drawn apart.
  Change change = Change::none;
};

/// What a view shows, complete and in a fixed order. Formats and layouts see nothing else.
struct Diagram {
  View view = View::flow;
  std::vector<Node> nodes;
  std::vector<Edge> edges;
  std::vector<Route> routes;       ///< Not in the flow view. Each is also in `edges`.
  std::vector<std::string> notes;  ///< What the source could not see: a line each, to print with the diagram.
  /// Apps view only: the exchanges and queues that routes pass through and the notes describe.
  std::vector<Node> passed;
  std::optional<std::vector<Affected>> affected;  ///< For `impact` and `diff`.
};

/// `queue:VHOST:NAME`, or `application:NAME` for a kind without vhosts.
std::string node_id(const Ref& ref);

/// Clients without a name are told apart by the one object that each reads, or sends to.
std::string unnamed_client_id(const Ref& object, bool reads);

const NodeDetails& details_of(const Node& node);

/// The lines that name a node, each passed through `visible`: the notes' label, else the name.
std::vector<std::string> title_lines(const Node& node);

bool is_grouped(const Diagram& diagram);

/// Whether the edge stands for routes, which a format that lists those need not list again.
inline bool is_made_of_routes(const Edge& edge) {
  return edge.count == 0 && (edge.kind == ConnectionKind::route || edge.kind == ConnectionKind::sends);
}

/// The vhosts that have a node, sorted.
std::vector<std::string> vhosts_of(const Diagram& diagram);

/// For each node, the vhost in whose frame it belongs: its own, or for an application and the like the one
/// vhost that it touches. Empty for none. Only a flow view of several vhosts has frames.
std::vector<std::string_view> frame_of_nodes(const Diagram& diagram);
std::map<std::string_view, std::vector<std::size_t>> nodes_by_frame(const Diagram& diagram);

}  // namespace rabbitmq_graph
