#pragma once

#include <string_view>
#include <vector>

#include "rabbitmq_graph/flow/flow.hpp"

namespace rabbitmq_graph {

/// Why messages may be meant to wait in a queue that has no consumer.
enum class Room {
  none,
  delay,    ///< It dead-letters them after a `message-ttl`.
  parking,  ///< It gets rejected or unroutable messages.
  expired,  ///< It gets what expires elsewhere, and passes nothing on.
  named,    ///< Only its name says so: applications also park and delay messages themselves.
};

/// For each vertex.
std::vector<Room> waiting_rooms(Flow& flow);

bool has_parking_name(std::string_view name);
bool has_retry_name(std::string_view name);

/// The queues and the like to which exchanges take the messages that come off these connections.
std::vector<std::size_t> destinations_of(Flow& flow, const std::vector<const Connection*>& connections);

}  // namespace rabbitmq_graph
