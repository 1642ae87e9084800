#include "rabbitmq_graph/check/check.hpp"

#include <algorithm>
#include <tuple>

#include "check/breaches.hpp"
#include "check/faults.hpp"

namespace rabbitmq_graph {
namespace {

struct BuiltinCheck {
  const char* id;
  Severity severity;
  Findings (*find)(const Graph&);
  const char* advice;
};

constexpr auto builtin_checks = std::to_array<BuiltinCheck>({
    {"missing-dead-letter-exchange", Severity::error, missing_dead_letter_exchanges,
     "Declare the exchange and bind a queue to it, or correct its name. Until then dead letters are "
     "dropped."},
    {"missing-alternate-exchange", Severity::error, missing_alternate_exchanges,
     "Declare the exchange, or correct its name. Until then unroutable messages are dropped."},
    {"missing-binding-end", Severity::error, missing_binding_ends, "Declare it, or remove its bindings."},
    {"missing-described-object", Severity::error, missing_described_objects,
     "Declare it, or take it out of the notes."},
    {"dead-letters-lost", Severity::error, lost_dead_letters,
     "Bind a queue that takes the dead letters, or set a dead-letter-routing-key that reaches one."},
    {"dead-letter-key-lost", Severity::warning, partly_lost_dead_letters,
     "Bind these keys at the dead-letter exchange too, or set a dead-letter-routing-key."},
    {"dead-letter-loop", Severity::warning, dead_letter_loops,
     "A rejected message comes straight back. Put a queue with a message-ttl in the loop, or end it in a "
     "parking queue."},
    {"dead-end-exchange", Severity::warning, dead_end_exchanges,
     "Bind a queue, set an alternate exchange, or delete the exchange."},
    {"unconsumed-queue", Severity::warning, unconsumed_queues,
     "Start its consumer, or unbind the queue before it fills up."},
    {"wildcard-in-direct-key", Severity::warning, wildcards_in_direct_keys,
     "A direct exchange takes * and # literally. Bind each key, or use a topic exchange."},
    {"policy-tie", Severity::warning, tied_policies,
     "Only one policy applies, and the broker picks any. Give them different priorities, or merge them."},
    {"unnamed-consumer", Severity::warning, unnamed_consumers,
     "Give the client a consumer tag, connection name or client id, or name it under \"applications\" in the "
     "notes."},
    {"unroutable-key", Severity::warning, unroutable_keys,
     "Bind a queue for these keys, set an alternate exchange, or correct the publisher."},
});

bool is_selected(const Finding& finding, const Selection& selection) {
  const auto& vertices = finding.vertices;
  if (vertices.empty()) return true;
  if (parse_enum<Kind>(finding.kind) && selection.hidden[vertices.front()]) return false;
  return std::any_of(vertices.begin(), vertices.end(),
                     [&](std::size_t vertex) { return selection.chosen[vertex]; });
}

bool is_exempt(const Finding& finding, const std::string& id, const std::vector<Exemption>& exemptions) {
  return std::any_of(exemptions.begin(), exemptions.end(), [&](const Exemption& exemption) {
    return exemption.id == id && (!exemption.name || *exemption.name == finding.name) &&
           exemption.scope.covers(finding.vhost, finding.name);
  });
}

}  // namespace

Finding finding_at(const Graph& graph, std::size_t vertex, std::string message) {
  const Ref& ref = graph.vertices()[vertex].ref;
  return {std::string(name_of(ref.kind)), ref.vhost, ref.name, std::move(message), {}, {vertex}};
}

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

CheckResult check_topology(const Graph& graph, const HouseRules& rules, const Selection& selection) {
  CheckResult result;
  for (const BuiltinCheck& check : builtin_checks) {
    result.verdicts.push_back({check.id, check.severity, check.advice, check.find(graph)});
  }
  for (const HouseRule& rule : rules.rules) result.verdicts.push_back(apply_rule(graph, rule));
  std::stable_sort(result.verdicts.begin(), result.verdicts.end(),
                   [](const Verdict& a, const Verdict& b) { return a.severity < b.severity; });

  for (Verdict& verdict : result.verdicts) {
    std::erase_if(verdict.findings, [&](const Finding& finding) { return !is_selected(finding, selection); });
    result.silenced += std::erase_if(verdict.findings, [&](const Finding& finding) {
      return is_exempt(finding, verdict.id, rules.exemptions);
    });
    std::sort(verdict.findings.begin(), verdict.findings.end(), [](const Finding& a, const Finding& b) {
      return std::tie(a.vhost, a.kind, a.name, a.message) < std::tie(b.vhost, b.kind, b.name, b.message);
    });
  }
  return result;
}

}  // namespace rabbitmq_graph
