#pragma once

#include <string>

#include "rabbitmq_graph/check/check.hpp"
#include "rabbitmq_graph/support/paint.hpp"

namespace rabbitmq_graph {

/// A line for each finding, and each check's advice once.
std::string check_text(const CheckResult& result, bool name_vhosts, Painter paint);

std::string check_json(const CheckResult& result);

/// A test case for each finding, and one for each check that found nothing. A warning fails if `strict`.
std::string check_junit(const CheckResult& result, bool strict);

}  // namespace rabbitmq_graph
