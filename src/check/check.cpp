#include "rabbitmq_graph/check/check.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "check/breaches.hpp"
#include "check/checks.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

enum class Occasion { always, stats, unused };

struct BuiltinCheck {
  const char* id;
  Severity severity;
  Findings (*find)(Inspection&);
  const char* advice;
  Occasion occasion = Occasion::always;
};

constexpr auto builtin_checks = std::to_array<BuiltinCheck>({
    {"backlog-unread", Severity::error, backlog_findings<BacklogCause::unread>,
     "Start the queue's consumer, or stop its senders.", Occasion::stats},
    {"consumer-stuck", Severity::error, backlog_findings<BacklogCause::stuck>,
     "Find what the consumer is waiting for, or restart it: the broker then hands out its messages again.",
     Occasion::stats},
    {"consumer-slow", Severity::warning, backlog_findings<BacklogCause::slow>,
     "Add consumers, raise their prefetch, or slow the senders.", Occasion::stats},
    {"dead-letters-arriving", Severity::warning, backlog_findings<BacklogCause::dead_letters>,
     "The x-death header of a parked message tells which queue gave it up, and why.", Occasion::stats},
    {"refused-by-broker", Severity::error, refused_declarations,
     "Correct the declaration. An import stops at it, or goes on without it."},
    {"duplicate-declaration", Severity::error, duplicate_declarations,
     "Keep one declaration, or make them agree."},
    {"missing-dead-letter-exchange", Severity::error, missing_dead_letter_exchanges,
     "Declare the exchange and bind a queue to it, or correct its name. Until then dead letters are "
     "dropped."},
    {"missing-alternate-exchange", Severity::error, missing_alternate_exchanges,
     "Declare the exchange, or correct its name. Until then unroutable messages are dropped."},
    {"missing-binding-end", Severity::error, missing_binding_ends, "Declare it, or remove its bindings."},
    {"missing-publish-target", Severity::error, missing_publish_targets,
     "Declare it, or correct the publisher. Until then its messages are lost."},
    {"missing-link-end", Severity::error, missing_link_ends,
     "Declare it, or correct the shovel or upstream."},
    {"missing-described-object", Severity::error, missing_described_objects,
     "Declare it, or take it out of the file that names it."},
    {"dead-letters-lost", Severity::error, lost_dead_letters,
     "Bind a queue that takes the dead letters, or set a dead-letter-routing-key that reaches one."},
    {"dead-letter-key-lost", Severity::warning, partly_lost_dead_letters,
     "Bind these keys at the dead-letter exchange too, or set a dead-letter-routing-key."},
    {"dead-letter-loop", Severity::warning, dead_letter_loops,
     "A rejected message comes straight back. Put a queue with a message-ttl in the loop, or end it in a "
     "parking queue."},
    {"expires-before-ttl", Severity::warning, early_expiries,
     "Remove expires, or make it well longer than the TTL and declare the queue again before each message."},
    {"dropped-after-redelivery", Severity::warning, drops_after_redelivery,
     "Set a dead-letter-exchange by policy, and bind a queue to it."},
    {"retry-duplicates", Severity::warning, duplicating_retries,
     "Send retries back by the queue's name: an empty dead-letter-exchange, and the name as the "
     "dead-letter-routing-key."},
    {"shovel-loop", Severity::warning, shovel_loops,
     "Give the shovelled messages another key or exchange, or use federation, which counts hops."},
    {"alternate-drops", Severity::warning, dropping_alternates,
     "Make the alternate a fanout exchange with a queue. Messages come to it with their own keys."},
    {"dead-end-exchange", Severity::warning, dead_end_exchanges,
     "Bind a queue, set an alternate exchange, or delete the exchange."},
    {"unroutable-key", Severity::warning, unroutable_keys,
     "Bind a queue for these keys, set an alternate exchange, or correct the publisher."},
    {"unconsumed-queue", Severity::warning, unconsumed_queues,
     "Start its consumer, or unbind the queue before it fills up."},
    {"wildcard-in-direct-key", Severity::warning, wildcards_in_direct_keys,
     "A direct exchange takes * and # literally. Bind each key, or use a topic exchange."},
    {"setting-ignored", Severity::warning, ignored_settings, "Correct the setting, or remove it."},
    {"policy-tie", Severity::warning, tied_policies,
     "Only one policy applies, and the broker picks any. Give them different priorities, or merge them."},
    {"policy-shadowed", Severity::warning, shadowed_policies,
     "Only one policy applies, and nothing is merged. Repeat the keys in the one that wins."},
    {"policy-not-applicable", Severity::warning, inapplicable_policies,
     "One unsupported key makes the broker skip the whole policy. Write one for each type of queue."},
    {"unnamed-consumer", Severity::warning, unnamed_consumers,
     "Give the client a consumer tag, connection name or client id, or name it under \"applications\" in the "
     "notes."},
    {"unused-queue", Severity::warning, unused_queues,
     "Delete it, unless something uses it more rarely than that.", Occasion::unused},
    {"unused-exchange", Severity::warning, unused_exchanges,
     "Delete it, unless something uses it more rarely than that.", Occasion::unused},
    {"unused-binding", Severity::warning, unused_bindings,
     "Unbind it, unless its messages are rarer than that.", Occasion::unused},
    {"unused-policy", Severity::warning, unused_policies, "Correct its pattern, or delete it.",
     Occasion::unused},
    {"unused-account", Severity::warning, unused_accounts,
     "Take away its permissions, unless it connects only now and then, or is a person's.", Occasion::unused},
});

bool is_due(Occasion occasion, const Inspection& inspection) {
  if (occasion == Occasion::stats) return inspection.options.backlogs && !inspection.topology.stats.empty();
  return occasion == Occasion::always || inspection.options.unused;
}

bool is_selected(const Finding& finding, const Selection& selection) {
  const auto& vertices = finding.vertices;
  if (vertices.empty()) return true;
  if (parse_enum<Kind>(finding.kind) && selection.hidden[vertices.front()]) return false;
  return std::ranges::any_of(vertices, [&](std::size_t vertex) { return selection.chosen[vertex]; });
}

bool is_exempt(const Finding& finding, const std::string& id, const std::vector<Exemption>& exemptions) {
  return std::ranges::any_of(exemptions, [&](const Exemption& exemption) {
    if (exemption.id != id) return false;
    const auto names = [&](const auto& object) {
      return (!exemption.name || *exemption.name == object.name) &&
             exemption.scope.covers(object.vhost, object.name);
    };
    // A pattern that was written for some queues must not silence all because it fits their exchange too.
    return names(finding) || (finding.cause && exemption.name && names(*finding.cause));
  });
}

void sort_findings(Findings& findings) {
  const auto order = [](const Finding& each) {
    return std::tie(each.vhost, each.kind, each.name, each.message);
  };
  std::ranges::stable_sort(findings, {}, order);
  const auto is_repeat = [&](const Finding& a, const Finding& b) { return order(a) == order(b); };
  findings.erase(std::unique(findings.begin(), findings.end(), is_repeat), findings.end());
}

Finding finding_of_cause(const Cause& cause, Findings members) {
  Finding finding{cause.kind, cause.vhost, cause.name};
  const std::string& kind = members.front().kind;
  const bool of_one_kind =
      std::ranges::all_of(members, [&](const Finding& each) { return each.kind == kind; });
  finding.message = cause.lead + " " + count_of(members.size(), of_one_kind ? kind : "object") + cause.tail;
  finding.place = members.front().place;
  for (const Finding& member : members)
    finding.vertices.insert(finding.vertices.end(), member.vertices.begin(), member.vertices.end());
  finding.members = std::move(members);
  return finding;
}

/// Comes after filters and exemptions, which go by each object's own name.
Findings gathered_by_cause(Findings findings) {
  sort_findings(findings);
  Findings gathered;
  std::map<Cause, Findings> by_cause;
  for (Finding& finding : findings)
    (finding.cause ? by_cause[*finding.cause] : gathered).push_back(std::move(finding));
  for (auto& [cause, members] : by_cause)
    gathered.push_back(members.size() == 1 ? std::move(members.front())
                                           : finding_of_cause(cause, std::move(members)));
  sort_findings(gathered);
  return gathered;
}

}  // namespace

std::size_t CheckResult::count(Severity severity) const {
  std::size_t total = 0;
  for (const Verdict& verdict : verdicts) total += verdict.severity == severity ? verdict.findings.size() : 0;
  return total;
}

std::vector<std::string> builtin_check_ids() {
  std::vector<std::string> ids;
  ids.reserve(builtin_checks.size());
  for (const BuiltinCheck& check : builtin_checks) ids.emplace_back(check.id);
  return ids;
}

CheckResult check_topology(const Graph& graph, const HouseRules& rules, const Selection& selection,
                           const CheckOptions& options) {
  Inspection inspection(graph, options);
  CheckResult result;
  for (const BuiltinCheck& check : builtin_checks) {
    if (!is_due(check.occasion, inspection)) continue;
    Findings findings = check.find(inspection);
    result.verdicts.push_back({check.id, check.severity, check.advice, std::move(findings),
                               std::exchange(inspection.unchecked, {})});
  }
  for (const HouseRule& rule : rules.rules) result.verdicts.push_back(apply_rule(graph, rule));
  std::ranges::stable_sort(result.verdicts, {}, &Verdict::severity);

  for (Verdict& verdict : result.verdicts) {
    std::erase_if(verdict.findings, [&](const Finding& finding) { return !is_selected(finding, selection); });
    result.silenced += std::erase_if(verdict.findings, [&](const Finding& finding) {
      return is_exempt(finding, verdict.id, rules.exemptions);
    });
    verdict.findings = gathered_by_cause(std::move(verdict.findings));
  }
  return result;
}

}  // namespace rabbitmq_graph
