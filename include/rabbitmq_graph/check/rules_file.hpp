#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/check/house_rules.hpp"
#include "rabbitmq_graph/parse/document.hpp"

namespace rabbitmq_graph {

/// Reads the YAML of `check --rules`. `builtin_ids` may be silenced, but not redefined. Errors give the line.
HouseRules read_rules(const Document& document, const std::vector<std::string>& builtin_ids);

}  // namespace rabbitmq_graph
