#pragma once

#include <string_view>

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

enum class Presence {
  present,
  missing,  ///< Referred to, and known not to exist.
  unknown,  ///< Referred to, and the source cannot tell.
};

struct Vertex {
  Ref ref;
  Presence presence = Presence::present;
  Naming named_by = Naming::notes;  ///< An application's best evidence.
  const Exchange* exchange = nullptr;
  const Queue* queue = nullptr;
  const Topic* topic = nullptr;
  const Component* component = nullptr;
};

/// The type by which a vertex routes; empty if it is no exchange, or the source does not say.
std::string_view routing_type(const Vertex& vertex);

/// Whether a message that comes here has arrived: it is neither an exchange nor known to be missing.
bool is_destination(const Vertex& vertex);

/// Whether the vertex is an application or the like, which no broker's rule governs.
inline bool is_outside(const Vertex& vertex) { return !lives_in_vhost(vertex.ref.kind); }

/// Whether the vertex is an exchange that the broker declares itself.
bool belongs_to_broker(const Vertex& vertex);

/// Whether the vertex stands for objects with generated names.
bool is_temporary(const Vertex& vertex);

/// Whether it lasts only as long as some client does: it is temporary, or an exclusive queue.
bool is_short_lived(const Vertex& vertex);

/// Whether what leaves the vertex is another message than the one that came.
inline bool sends_own_messages(const Vertex& vertex) {
  return vertex.ref.kind == Kind::application || vertex.ref.kind == Kind::broker;
}

}  // namespace rabbitmq_graph
