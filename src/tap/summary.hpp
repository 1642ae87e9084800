#pragma once

#include <string>

#include "tap/store.hpp"

namespace rabbitmq_graph {

/// The store's current run as text: who published what, what reached no queue, and whether any was dropped.
std::string summarise_run(const TapStore& store);

}  // namespace rabbitmq_graph
