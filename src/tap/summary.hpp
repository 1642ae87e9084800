#pragma once

#include <string>

#include "tap/store.hpp"

namespace rabbitmq_graph {

/// The store's current runs as text: who published what, what reached no queue, and whether any was dropped.
std::string summarise_runs(const TapStore& store);

}  // namespace rabbitmq_graph
