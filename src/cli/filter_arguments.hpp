#pragma once

#include <vector>

#include "cli/command.hpp"
#include "rabbitmq_graph/views/filter.hpp"

namespace rabbitmq_graph {

/// `--include`, `--exclude`, `--focus`, `--direction` and `--depth`. `--vhost` is among the source options.
std::vector<Option> filter_options(Filter& filter);

}  // namespace rabbitmq_graph
