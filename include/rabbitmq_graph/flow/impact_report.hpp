#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/flow/affected.hpp"

namespace rabbitmq_graph {

/// What `impact` says in every format. The text is raw, and has no full stops.
struct ImpactReport {
  std::string headline;
  std::vector<Affected> affected;
  std::vector<std::string> caveats;
};

ImpactReport report_on_removal(const Impact& impact, const Ref& subject);

std::string impact_text(const ImpactReport& report, Painter paint);
std::string impact_markdown(const ImpactReport& report);

}  // namespace rabbitmq_graph
