#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "layout/sketch.hpp"

namespace rabbitmq_graph {

/// How surely messages come to an item, the surest first.
enum class Supply { fed, not_known, only_failures, none };

std::vector<Supply> supply_of(const Sketch& sketch);

/// For each item that is a stage of a long chain of exchanges, but for the first, the bundle from the one
/// before.
std::vector<std::optional<std::size_t>> stage_lines(const Sketch& sketch);

/// For each item, whether it is one of the few exchanges at which messages enter for several busy ones.
std::vector<bool> entries_of(const Sketch& sketch);

}  // namespace rabbitmq_graph
