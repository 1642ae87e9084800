#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace rabbitmq_graph {

enum class Kind { exchange, queue, topic, application, entity, system, api, module, broker, group };

enum class ConnectionKind {
  binding,
  consumes,
  publishes,
  dead_letter,
  alternate,
  shovel,
  federation,
  mirror,
  forward,
  flow,
  route,
  sends
};

enum class Change { none, added, removed, changed };

/// What gave an application its name. `account` and `queue` (what it reads) are guesses.
enum class Naming { notes, tag, connection, account, queue, none };

/// What a topology was first read from.
enum class Origin { rabbitmq, definitions, gem, activemq, file };

/// Something that a source may be unable to tell.
enum class Aspect {
  vhosts,            ///< Whether there are vhosts besides those listed.
  objects,           ///< Which exchanges, queues, topics and bindings exist besides those listed.
  exchanges,         ///< Which exchange a binding starts at.
  settings,          ///< Types, flags, arguments and policies.
  consumers,         ///< Who consumes, besides those listed.
  connections,       ///< The names of other accounts' connections, and so of some applications.
  exclusive_queues,  ///< Queues that live only as long as a connection.
  links,             ///< Shovels and federation.
  forwarding,        ///< ActiveMQ's mirror, virtual and composite rules.
  permissions,
  operator_policies,
  accounts,  ///< Whether other accounts have permissions, besides those listed.
  topic_permissions,
};

/// The public spelling of each value of an enumeration, in the order of its declaration.
template <typename Enum>
inline constexpr auto enum_names = nullptr;

template <>
inline constexpr auto enum_names<Kind> = std::to_array<std::string_view>(
    {"exchange", "queue", "topic", "application", "entity", "system", "api", "module", "broker", "group"});
template <>
inline constexpr auto enum_names<ConnectionKind> =
    std::to_array<std::string_view>({"binding", "consumes", "publishes", "dead-letter", "alternate", "shovel",
                                     "federation", "mirror", "forward", "flow", "route", "sends"});
template <>
inline constexpr auto enum_names<Change> = std::to_array<std::string_view>({"none", "added", "removed",
                                                                            "changed"});
template <>
inline constexpr auto enum_names<Naming> = std::to_array<std::string_view>({"notes", "tag", "connection",
                                                                            "account", "queue", "none"});
template <>
inline constexpr auto enum_names<Origin> = std::to_array<std::string_view>({"rabbitmq", "definitions", "gem",
                                                                            "activemq", "file"});
template <>
inline constexpr auto enum_names<Aspect> = std::to_array<std::string_view>(
    {"vhosts", "objects", "exchanges", "settings", "consumers", "connections", "exclusive-queues", "links",
     "forwarding", "permissions", "operator-policies", "accounts", "topic-permissions"});

template <typename Enum>
constexpr std::string_view name_of(Enum value) {
  return enum_names<Enum>[static_cast<std::size_t>(value)];
}

template <typename Enum>
constexpr std::optional<Enum> parse_enum(std::string_view name) {
  for (std::size_t i = 0; i < enum_names<Enum>.size(); ++i) {
    if (enum_names<Enum>[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

/// Exchanges, queues and topics live in a vhost; nothing else has one.
constexpr bool lives_in_vhost(Kind kind) {
  return kind == Kind::exchange || kind == Kind::queue || kind == Kind::topic;
}

}  // namespace rabbitmq_graph
