#pragma once

#include <string>

#include "rabbitmq_graph/check/check.hpp"
#include "rabbitmq_graph/support/paint.hpp"

namespace rabbitmq_graph {

/// The lines that go under a finding: its path, the objects of a cause, a backlog's figures. The text is raw.
std::vector<std::string> detail_lines(const Finding& finding);

/// A line for each finding, and each check's advice once.
std::string check_text(const CheckResult& result, bool name_vhosts, Painter paint);

std::string check_json(const CheckResult& result);

/// A test case for each finding, and one for each check that found nothing. A warning fails if `strict`.
std::string check_junit(const CheckResult& result, bool strict);

}  // namespace rabbitmq_graph
