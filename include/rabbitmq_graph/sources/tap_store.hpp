#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "rabbitmq_graph/model/application_names.hpp"
#include "rabbitmq_graph/model/resolve.hpp"

namespace rabbitmq_graph {

class Database;

/// A store's `application_id` ("RGTP") and `user_version`.
inline constexpr std::int64_t tap_store_id = 0x52475450;
inline constexpr std::int64_t tap_store_version = 2;

/// Begins the key of a direct reply on RabbitMQ, which goes to a channel and not to a queue.
inline constexpr std::string_view direct_reply_prefix = "amq.rabbitmq.reply-to.";

/// Throws Error unless the database is a `tap` store of a version that this program knows.
void require_tap_store(const Database& database);

/// Adds the publishers that a `tap` store recorded to a normalised topology, which may be empty.
void add_tap_store(Topology& topology, const std::string& path, const ApplicationRules& rules);

}  // namespace rabbitmq_graph
