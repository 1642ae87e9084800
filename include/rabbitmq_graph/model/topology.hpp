#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/model/broker_version.hpp"
#include "rabbitmq_graph/model/file_place.hpp"
#include "rabbitmq_graph/model/kinds.hpp"
#include "rabbitmq_graph/model/link_parameters.hpp"
#include "rabbitmq_graph/model/stats.hpp"
#include "rabbitmq_graph/support/arguments.hpp"

namespace rabbitmq_graph {

/// The name of an application that nothing names.
inline constexpr std::string_view unnamed_application = "default-consumer-tag";

/// Names one node. `vhost` is empty unless the kind lives in one.
struct Ref {
  Kind kind = Kind::queue;
  std::string vhost;
  std::string name;
  auto operator<=>(const Ref&) const = default;
};

/// What a declaration leaves open: `durable`, `auto-delete`, `type`, one argument by its key, or all
/// `arguments`. The member itself then holds the likely value, or none.
using UnknownSettings = std::vector<std::string>;

bool is_unknown(const UnknownSettings& unknown, std::string_view setting);

/// The default exchange is never listed; a Ref names it by the empty name.
struct Exchange {
  std::string vhost;
  std::string name;
  std::string type;
  bool durable = true;
  bool auto_delete = false;
  bool internal = false;
  bool temporary = false;  ///< `name` is the pattern of generated names.
  Arguments arguments;
  std::string policy;  ///< The one that applies, if any.
  UnknownSettings unknown;
  FilePlace declared_at;
  auto operator<=>(const Exchange&) const = default;
};

struct Queue {
  std::string vhost;
  std::string name;
  std::string type;  ///< classic, quorum, stream...; empty when the source does not say.
  bool durable = true;
  bool auto_delete = false;
  bool exclusive = false;
  bool temporary = false;  ///< `name` is the pattern of generated names.
  bool down = false;       ///< Its cluster node is down, so its bindings, policy and consumers are unknown.
  Arguments arguments;     ///< Without `x-queue-type`, which is `type`.
  std::string policy;
  std::string operator_policy;
  UnknownSettings unknown;
  FilePlace declared_at;
  auto operator<=>(const Queue&) const = default;
};

/// An ActiveMQ topic. ActiveMQ has no vhosts; the broker's name takes that place.
struct Topic {
  std::string vhost;
  std::string name;
  bool temporary = false;
  auto operator<=>(const Topic&) const = default;
};

/// The default exchange's implicit bindings are never listed. `source` is empty only where
/// Aspect::exchanges is unseen.
struct Binding {
  std::string vhost;
  std::string source;
  Kind destination_kind = Kind::queue;
  std::string destination;
  std::string routing_key;
  Arguments arguments;
  FilePlace declared_at;
  auto operator<=>(const Binding&) const = default;
};

struct Policy {
  std::string vhost;
  std::string name;
  std::string pattern;
  std::string apply_to = "all";
  std::int64_t priority = 0;
  Arguments definition;
  UnknownSettings
      unknown;  ///< Also `pattern`, `priority` or `apply-to`; `arguments` is all of the definition.
  FilePlace declared_at;
  auto operator<=>(const Policy&) const = default;
};

struct Application {
  std::string name{unnamed_application};
  Naming named_by = Naming::none;
  auto operator<=>(const Application&) const = default;
};

/// An application that reads a queue or a topic. Its replicas are one Consumer.
struct Consumer {
  Ref source;
  Application application;
  std::string account;  ///< Empty when unknown.
  std::string label;    ///< An ActiveMQ selector or durable subscription.
  auto operator<=>(const Consumer&) const = default;
};

/// An application that was seen to publish. A message sent through the default exchange targets its queue.
struct Publisher {
  Ref target;
  Application application;
  std::optional<std::string> routing_key;
  bool unroutable = false;  ///< Such messages reached no queue.
  bool transient = false;   ///< Known only while its connection lasts, so kept out of snapshots and diffs.
  auto operator<=>(const Publisher&) const = default;
};

/// A connection that is stated outright: a shovel, a federation link, an ActiveMQ rule, a Wishbone route,
/// a flow in the notes.
struct Link {
  ConnectionKind kind = ConnectionKind::flow;
  Ref from;
  Ref to;
  std::string label;
  std::string name;  ///< A shovel's or upstream's own.
  /// What is configured, without credentials. Unlike `from` and `to` it does not depend on whether the source
  /// could tell that a URI points back at the same broker.
  Arguments settings;
  FilePlace declared_at;
  auto operator<=>(const Link&) const = default;
};

/// What a file says about one node. It declares a system, an API, an application, a module or a remote
/// broker; of an exchange, queue or topic it only tells more, and that object may be missing.
struct Component {
  Ref ref;
  std::string label;  ///< Shown in place of the name; may have several lines.
  std::string type;   ///< A module's: fanout, funnel...
  std::string description;
  std::string format;
  std::vector<std::string> captions;  ///< Short lines drawn under the name, such as a module's key settings.
  std::string owner;                  ///< The team to call.
  auto operator<=>(const Component&) const = default;
};

/// Begins the stand-in for an account whose name is made up only when its declaration is applied.
inline constexpr std::string_view unnamed_account_prefix = "generated for ";

struct Permission {
  std::string vhost;
  std::string account;
  std::string configure;
  std::string write;
  std::string read;
  auto operator<=>(const Permission&) const = default;
};

/// Two declarations of one name that disagree. The topology has the one that was kept.
struct Redeclaration {
  std::string kind;  ///< exchange, queue, policy, operator policy, shovel or upstream.
  std::string vhost;
  std::string name;
  FilePlace kept;
  FilePlace dropped;
  std::vector<std::string> differences;  ///< `durable: true, but false`
};

/// Something that a definitions file lacks, and that a broker may insist on.
struct Omission {
  std::string section;  ///< The list that has the row, or that lacks it.
  std::string field;    ///< Empty where the whole row is missing: a vhost or a user that other rows name.
  std::string vhost;
  std::string name;  ///< The row's own; a binding's source; a permission's user.
  FilePlace place;
};

/// An exchange or queue that applying a plan deletes, whether or not it then makes another of that name.
struct Destroyed {
  Ref object;
  std::size_t bindings_lost = 0;  ///< Those that go with it, although the plan takes them to stay.
};

/// The keys that an account may send to one topic exchange, and bind at it.
struct TopicPermission {
  std::string vhost;
  std::string account;
  std::string exchange;
  std::string write;
  std::string read;
  auto operator<=>(const TopicPermission&) const = default;
};

struct Unseen {
  Aspect aspect = Aspect::consumers;
  std::string vhost;   ///< Empty for everywhere.
  std::string reason;  ///< Why, and what would show it. Empty when that is not worth a notice.
  auto operator<=>(const Unseen&) const = default;
};

/// How much of a broker's own work a source has done already, and `resolve` need not.
enum class Resolved {
  nothing,   ///< A file of declarations, or a merge.
  policies,  ///< A live RabbitMQ says which policy applies.
  all,       ///< A snapshot.
};

/// All that is known of a broker. Readers append, then call `normalise`; everything else relies on its order.
struct Topology {
  Origin origin = Origin::file;
  std::vector<std::string> vhosts;
  std::vector<Exchange> exchanges;
  std::vector<Queue> queues;
  std::vector<Topic> topics;
  std::vector<Binding> bindings;
  std::vector<Policy> policies;
  std::vector<Policy> operator_policies;
  std::vector<Consumer> consumers;
  std::vector<Publisher> publishers;
  std::vector<Link> links;
  std::vector<Component> components;
  std::vector<Permission> permissions;
  std::vector<TopicPermission> topic_permissions;
  std::vector<Unseen> unseen;
  std::optional<BrokerVersion> broker_version;
  std::vector<std::string> down_nodes;        ///< Never in snapshots.
  std::map<Ref, Stats> stats;                 ///< Never in snapshots.
  std::vector<Redeclaration> redeclarations;  ///< Never in snapshots.
  std::vector<Omission> omissions;            ///< Never in snapshots.
  Observation observation;                    ///< Never in snapshots.
  std::vector<Destroyed> destroyed;           ///< Never in snapshots.

  // What `resolve` works from. A snapshot holds only the outcome.
  Resolved resolved = Resolved::nothing;
  LinkParameters link_parameters;
  std::map<std::string, std::string> default_queue_types;  ///< By vhost.

  /// Sorts every list and drops duplicates; of two objects with one name the first stays, as on a broker.
  /// If files declare both and they disagree, that goes into `redeclarations`.
  /// Lists the vhost of every exchange, queue, topic, binding and policy in `vhosts`.
  void normalise();

  const Exchange* find_exchange(std::string_view vhost, std::string_view name) const;
  const Queue* find_queue(std::string_view vhost, std::string_view name) const;
  const Topic* find_topic(std::string_view vhost, std::string_view name) const;
  const Policy* find_policy(std::string_view vhost, std::string_view name) const;
  const Policy* find_operator_policy(std::string_view vhost, std::string_view name) const;
  const Component* find_component(const Ref& ref) const;

  /// Whether the exchange, queue or topic is listed.
  bool has(const Ref& ref) const;

  /// Whether the source could tell `aspect` for that vhost. Nothing is known of a vhost that it could not
  /// see.
  bool knows(Aspect aspect, std::string_view vhost) const;
};

/// The default exchange and `amq.*`, which the broker declares itself.
bool is_builtin_exchange(std::string_view name);

}  // namespace rabbitmq_graph
