#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rabbitmq_graph/flow/services.hpp"

namespace rabbitmq_graph {

enum class Effect {
  loses,    ///< It stops getting messages that it gets today.
  unheard,  ///< What it sends would reach no queue, or no reader.
};

template <>
inline constexpr auto enum_names<Effect> = std::to_array<std::string_view>({"loses", "unheard"});

/// How one party is hurt.
struct Harm {
  std::size_t party = 0;
  Effect effect = Effect::loses;
  bool direct = true;  ///< False for one that only gets messages from a party that loses its own.
  std::vector<std::size_t> deliveries;  ///< Indexes into the map's.
};

/// Who is hurt by a change. It speaks in the terms of the graph before it, which must outlive it.
struct Impact {
  ServiceMap map;
  std::vector<Harm> harms;  ///< Direct ones first, and then by name.
};

/// Says whether a delivery of today can be judged, and is asked about.
using DeliveryFilter = std::function<bool(const ServiceMap&, const Delivery&)>;

/// Sends each message of today, a map with its entries apart, into the topology `after`, and sees who no
/// longer gets it. `gone` is an application that the change takes away.
Impact impact_of_change(ServiceMap today, const Graph& after, const DeliveryFilter& counts,
                        const std::optional<Ref>& gone = std::nullopt);

/// The exchange, queue or application that `name`, or `KIND:NAME`, means. Throws Error if there is none, or
/// more than one.
Ref find_subject(const ServiceMap& map, const std::string& name);

/// Who is hurt if it goes.
Impact impact_of_removal(ServiceMap today, const Ref& subject);

}  // namespace rabbitmq_graph
