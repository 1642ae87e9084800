#pragma once

#include <string>
#include <vector>

#include "check/waiting_rooms.hpp"
#include "rabbitmq_graph/check/backlogs.hpp"
#include "rabbitmq_graph/check/check.hpp"
#include "rabbitmq_graph/flow/binding_knowledge.hpp"
#include "rabbitmq_graph/flow/reach.hpp"

namespace rabbitmq_graph {

/// The rules of older brokers are not recorded here, and their files are imported into newer ones.
inline constexpr BrokerVersion oldest_known_version{3, 10};

/// What the checks of one run share.
struct Inspection {
  Inspection(const Graph& judged, const CheckOptions& chosen);

  const Graph& graph;
  const Topology& topology;
  const CheckOptions& options;
  const BrokerVersion version;  ///< Whose rules hold.
  const BindingKnowledge bindings;
  Flow flow;
  const std::vector<Room> rooms;
  const std::vector<Backlog> backlogs;
  ArrivalTest arrivals;
  /// A check puts here what the source could not show it.
  std::string unchecked;
};

Finding finding_at(const Graph& graph, std::size_t vertex, std::string message);
Finding finding_about(const Policy& policy, bool by_operator, std::string message);

Cause cause_at(const Graph& graph, std::size_t vertex, std::string lead, std::string tail = "");
Cause cause_in(const Policy& policy, bool by_operator, std::string lead, std::string tail = "");
/// For the same mistake in many places: the vhost "has" so many objects, and then the tail.
Cause cause_across(const std::string& vhost, std::string tail);

/// Whether a consumer, a shovel or a link takes from the queue. What the notes say does not show that.
bool is_read(const Graph& graph, std::size_t queue);

/// Whether a framework declares the exchange for itself, and binds to it only while someone listens.
bool belongs_to_framework(const Vertex& vertex);

/// Null without statistics.
const Stats* stats_at(const Graph& graph, std::size_t vertex);

/// `45 s`, `12 min`, `3 h`, `20 days`.
std::string duration_text(double seconds);

}  // namespace rabbitmq_graph
