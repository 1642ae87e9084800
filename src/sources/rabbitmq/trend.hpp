#pragma once

#include <optional>

#include "rabbitmq_graph/model/stats.hpp"
#include "rabbitmq_graph/parse/json_members.hpp"

namespace rabbitmq_graph {

/// Sums up a row of `queues` that was asked for with samples. Nothing if it has fewer than two.
std::optional<Trend> read_trend(const Json& row);

}  // namespace rabbitmq_graph
