#include "rabbitmq_graph/flow/impact_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/support/markdown_text.hpp"

namespace rabbitmq_graph {
namespace {

std::string headline_of(const Impact& impact, const Ref& subject) {
  std::set<std::size_t> direct;
  std::set<std::size_t> all;
  for (const Harm& harm : impact.harms) {
    all.insert(harm.party);
    if (harm.direct) direct.insert(harm.party);
  }
  const std::string start = fmt::format("If {} goes, ", phrase(subject, subject.vhost));
  if (all.empty()) return start + "nobody is known to be hurt";
  const std::string more =
      all == direct ? "" : fmt::format(", and {} more may be", all.size() - direct.size());
  return start + fmt::format("{} {} hurt{}", direct.size(), direct.size() == 1 ? "is" : "are", more);
}

/// Nobody can be seen to lose what nobody is known to send.
std::vector<std::string> blind_spots(const Impact& impact, const Ref& subject) {
  const ServiceMap& map = impact.map;
  const auto is_its_own = [&](const Send& send) { return map.ref_of(send.sender) == subject; };
  const auto is_of_nobody = [](const Send& send) { return send.evidence == Evidence::unknown; };
  const bool may_be_it = lives_in_vhost(subject.kind) || std::ranges::none_of(map.sends, is_its_own);
  if (!may_be_it || std::ranges::none_of(map.sends, is_of_nobody)) return {};
  return {"Some senders are not known, so more may be hurt; a tap or notes would name them"};
}

std::string caveat_paragraphs(const ImpactReport& report) {
  std::string text;
  for (const std::string& caveat : report.caveats) text += "\n" + caveat + ".\n";
  return text;
}

}  // namespace

ImpactReport report_on_removal(const Impact& impact, const Ref& subject) {
  return {headline_of(impact, subject), affected_of(impact), blind_spots(impact, subject)};
}

std::string impact_text(const ImpactReport& report, Painter paint) {
  return paint(Tint::bold, report.headline + ".") + (report.affected.empty() ? "\n" : "\n\n") +
         affected_text(report.affected, paint) + caveat_paragraphs(report);
}

std::string impact_markdown(const ImpactReport& report) {
  return "### " + markdown_text(report.headline) + "\n" + affected_markdown(report.affected) +
         caveat_paragraphs(report);
}

}  // namespace rabbitmq_graph
