#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <tuple>

#include "diff/comparison.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/model/application_names.hpp"

namespace rabbitmq_graph {
namespace {

using Of = Difference::Of;

constexpr std::size_t anyone = static_cast<std::size_t>(-1);

/// What makes a connection the same on both sides. Its ends have the numbers of the old side.
struct Identity {
  std::size_t from;
  std::size_t to;
  ConnectionKind kind;
  std::string_view label;
  const Arguments* arguments;
  std::size_t index;

  auto key() const { return std::tie(from, to, kind, label, *arguments); }
  bool operator<(const Identity& other) const { return key() < other.key(); }
  bool operator==(const Identity& other) const { return key() == other.key(); }
};

std::vector<Identity> identities(const Side& side, const Side& other) {
  static const Arguments none;
  const auto number = [&](std::size_t vertex) {
    const Ref& ref = side.graph.vertices()[vertex].ref;
    if (ref.kind == Kind::application && ref.name == unnamed_application) return anyone;
    if (side.own_change == Change::removed) return vertex;
    return side.twins[vertex].value_or(other.twins.size() + vertex);
  };
  std::vector<Identity> result;
  result.reserve(side.graph.connections().size());
  for (std::size_t i = 0; i < side.graph.connections().size(); ++i) {
    const Connection& connection = side.graph.connections()[i];
    Identity identity{number(connection.from), number(connection.to), connection.kind, {}, &none, i};
    if (const Binding* binding = connection.binding) {
      identity.label = binding->routing_key;
      if (side.topology.knows(Aspect::exchanges, binding->vhost) &&
          other.topology.knows(Aspect::exchanges, binding->vhost)) {
        identity.arguments = &binding->arguments;
      } else if (binding->destination_kind == Kind::queue && !binding->routing_key.empty() &&
                 binding->routing_key != binding->destination) {
        // These are the bindings that the gem's snapshots list, without their exchanges.
        identity.from = anyone;
      } else {
        continue;
      }
    } else if (const Consumer* consumer = connection.consumer) {
      identity.label = consumer->label;
      // A side that cannot see connections has another name for an application that its tag does not name.
      const std::string& vhost = consumer->source.vhost;
      if (consumer->application.named_by != Naming::tag &&
          side.topology.knows(Aspect::connections, vhost) !=
              other.topology.knows(Aspect::connections, vhost)) {
        identity.to = anyone;
      } else if (is_guess(consumer->application) && consumer->label.empty()) {
        // A guess changes when other clients of the account come or go. The account itself is a fact.
        identity.to = anyone;
        identity.label = consumer->account;
      }
    } else if (connection.publisher != nullptr && !connection.publisher->transient) {
      if (connection.routing_key) identity.label = *connection.routing_key;
    } else {
      continue;
    }
    result.push_back(identity);
  }
  std::stable_sort(result.begin(), result.end());
  result.erase(std::unique(result.begin(), result.end()), result.end());
  return result;
}

/// Whether `other` would show a connection of `side` if it had it.
bool would_show(const Side& other, const Side& side, const Connection& connection) {
  const std::string& vhost =
      vhost_of(side.graph.vertices()[connection.from].ref, side.graph.vertices()[connection.to].ref);
  for (const std::size_t end : {connection.from, connection.to}) {
    const Vertex& vertex = side.graph.vertices()[end];
    if (vertex.ref.kind == Kind::application) continue;
    const Queue* twin = side.twins[end] ? other.graph.vertices()[*side.twins[end]].queue : nullptr;
    if (twin != nullptr && twin->down) return false;
    const bool needs_listing = vertex.ref.kind != Kind::exchange || is_temporary(vertex);
    if (needs_listing && !other.topology.has(vertex.ref) && !other.would_show(vertex)) return false;
  }
  if (connection.binding != nullptr) return other.topology.knows(Aspect::objects, vhost);
  if (connection.publisher != nullptr) return other.knows_publishers;
  const auto source = side.twins[connection.from];
  return source ? other.graph.knows_consumers(*source) : other.topology.knows(Aspect::consumers, vhost);
}

Difference lone_connection(const Side& side, std::size_t index) {
  const Connection& connection = side.graph.connections()[index];
  const std::string& vhost =
      vhost_of(side.graph.vertices()[connection.from].ref, side.graph.vertices()[connection.to].ref);
  const Ref& source = side.graph.vertices()[connection.from].ref;
  const std::string from = phrase(source, vhost);
  const std::string to = phrase(side.graph.vertices()[connection.to].ref, vhost);
  const std::string how = phrase(&connection);
  const std::string with = how.empty() ? "" : " with " + how;
  const std::string_view change = name_of(side.own_change);
  const std::string_view began = side.own_change == Change::added ? "started" : "stopped";
  const auto report = [&](Of of, std::string text) {
    return side.only_here(of, vhost, std::move(text), {{}, {index}});
  };

  if (connection.binding != nullptr) {
    return report(Of::binding, fmt::format("binding{} to {}{} {}", source.name.empty() ? "" : " from " + from,
                                           to, with, change));
  }
  if (connection.consumer != nullptr)
    return report(Of::client, fmt::format("{} {} consuming {}{}", to, began, from, with));
  return report(Of::client, fmt::format("{} {} publishing to {}{}", from, began, to, with));
}

void report_lone_connections(const Side& side, const std::vector<Identity>& own, const Side& other,
                             const std::vector<Identity>& others, Differences& differences) {
  std::vector<Identity> lone;
  std::set_difference(own.begin(), own.end(), others.begin(), others.end(), std::back_inserter(lone));
  for (const Identity& identity : lone) {
    if (would_show(other, side, side.graph.connections()[identity.index])) {
      differences.push_back(lone_connection(side, identity.index));
    }
  }
}

}  // namespace

void compare_connections(const Side& before, const Side& after, Differences& differences) {
  const std::vector<Identity> old_ones = identities(before, after);
  const std::vector<Identity> new_ones = identities(after, before);
  report_lone_connections(before, old_ones, after, new_ones, differences);
  report_lone_connections(after, new_ones, before, old_ones, differences);
}

}  // namespace rabbitmq_graph
