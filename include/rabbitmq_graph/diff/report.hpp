#pragma once

#include <string>

#include "rabbitmq_graph/diff/diff.hpp"
#include "rabbitmq_graph/support/paint.hpp"

namespace rabbitmq_graph {

std::string diff_text(const Diff& diff, Painter paint);

/// Fits in a pull-request comment: past that size it counts the rest.
std::string diff_markdown(const Diff& diff);

}  // namespace rabbitmq_graph
