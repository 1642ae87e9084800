#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

#include "check/checks.hpp"
#include "check/declaration_rules.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

std::string kind_of_section(const std::string& section) {
  if (section == "policies") return "policy";
  if (section == "permissions" || section == "users") return "account";
  return section == "bindings" ? "exchange" : section.substr(0, section.size() - 1);
}

class RefusalSearch {
 public:
  explicit RefusalSearch(Inspection& inspection)
      : inspection_(inspection), graph_(inspection.graph), topology_(inspection.topology) {}

  Findings run() && {
    judge_objects();
    judge_parameters();
    for (const Omission& omission : topology_.omissions) {
      add({.kind = kind_of_section(omission.section),
           .vhost = omission.vhost,
           .name = omission.name,
           .place = omission.place},
          agreed([&](BrokerVersion version) { return Refusals{refusal_of(omission, topology_, version)}; }));
    }
    return std::move(findings_);
  }

 private:
  /// What a broker has, that broker has accepted.
  bool is_judged(const FilePlace& declared_at) const { return inspection_.options.upgrade || declared_at; }

  /// Of a file that names no version, only what the oldest and the assumed one both refuse is sure.
  Refusals agreed(const std::function<Refusals(BrokerVersion)>& judge) {
    Refusals refusals = judge(inspection_.version);
    if (topology_.broker_version) return refusals;
    const Refusals older = judge(oldest_known_version);
    if (refusals != older)
      inspection_.unchecked =
          "its broker's version, and versions differ on what it declares; give --broker-version";
    std::erase_if(refusals,
                  [&](const std::string& refusal) { return std::ranges::count(older, refusal) == 0; });
    return refusals;
  }

  void judge_objects() {
    for (std::size_t i = 0; i < graph_.vertices().size(); ++i) {
      const Vertex& vertex = graph_.vertices()[i];
      if (vertex.queue != nullptr && is_judged(vertex.queue->declared_at))
        add(finding_at(graph_, i, ""),
            agreed([&](BrokerVersion version) { return refusals_of(*vertex.queue, version); }));
      if (vertex.exchange != nullptr && is_judged(vertex.exchange->declared_at))
        add(finding_at(graph_, i, ""), refusals_of(*vertex.exchange));
    }
    for (const Connection& connection : graph_.connections()) {
      if (connection.binding == nullptr || !is_judged(connection.binding->declared_at)) continue;
      const Refusals refusals =
          refusals_of(*connection.binding, routing_type(graph_.vertices()[connection.from]));
      if (refusals.empty()) continue;
      Finding subject = finding_at(graph_, connection.to, "");
      subject.place = connection.binding->declared_at;
      add(subject, refusals);
    }
  }

  void judge_parameters() {
    for (const bool by_operator : {false, true}) {
      for (const Policy& policy : by_operator ? topology_.operator_policies : topology_.policies) {
        if (is_judged(policy.declared_at))
          add(finding_about(policy, by_operator, ""),
              agreed([&](BrokerVersion version) { return refusals_of(policy, by_operator, version); }));
      }
    }
    const auto is_chosen = [&](const std::string& vhost) {
      return std::ranges::binary_search(topology_.vhosts, vhost);
    };
    const LinkParameters& parameters = topology_.link_parameters;
    for (const auto& [id, shovel] : parameters.shovels) {
      if (shovel.declared_at && is_chosen(id.first))
        add({.kind = "shovel", .vhost = id.first, .name = id.second, .place = shovel.declared_at},
            refusals_of(shovel, parameters.sure_of_uris.contains(id)));
    }
    for (const auto& [id, place] : parameters.upstream_places) {
      if (is_chosen(id.first) && !parameters.upstreams.at(id).contains("uri") &&
          !parameters.sure_of_uris.contains(id))
        add({.kind = "upstream", .vhost = id.first, .name = id.second, .place = place}, {"lacks uri"});
    }
    for (const Permission& permission : topology_.permissions) {
      for (const std::string* pattern : {&permission.configure, &permission.write, &permission.read}) {
        if (!is_pattern(*pattern))
          add({"account", permission.vhost, permission.account},
              {fmt::format(R"(has the permission "{}", which is no regular expression)", *pattern)});
      }
    }
  }

  bool is_pattern(const std::string& text) try {
    if (topology_.origin == Origin::definitions && !patterns_.contains(text))
      patterns_.insert(Pattern(text).source());
    return true;
  } catch (const Error&) {
    return false;
  }

  void add(Finding finding, Refusals refusals) {
    std::erase(refusals, "");
    if (refusals.empty()) return;
    const std::string broker =
        topology_.broker_version ? "RabbitMQ " + inspection_.version.text() : "RabbitMQ";
    const std::string reasons = join(refusals, ", and ");
    finding.message = fmt::format("is refused by {}: it {}", broker, reasons);
    if (const auto kind = parse_enum<Kind>(finding.kind)) {
      if (const auto vertex = graph_.find({*kind, finding.vhost, finding.name})) finding.vertices = {*vertex};
      finding.cause = cause_across(finding.vhost, fmt::format(" that {} refuses: each {}", broker, reasons));
    }
    findings_.push_back(std::move(finding));
  }

  Inspection& inspection_;
  const Graph& graph_;
  const Topology& topology_;
  std::set<std::string> patterns_;
  Findings findings_;
};

}  // namespace

Findings refused_declarations(Inspection& inspection) { return RefusalSearch(inspection).run(); }

bool is_refused(const Inspection& inspection, const Policy& policy, bool by_operator) {
  return inspection.topology.broker_version && (policy.declared_at || inspection.options.upgrade) &&
         !join(refusals_of(policy, by_operator, inspection.version), "").empty();
}

Findings duplicate_declarations(Inspection& inspection) {
  Findings findings;
  for (const Redeclaration& twice : inspection.topology.redeclarations) {
    Finding& finding = findings.emplace_back(Finding{twice.kind, twice.vhost, twice.name});
    finding.message = fmt::format("is declared twice; at {} it has {} here", twice.kept.text(),
                                  join(twice.differences, "; "));
    finding.place = twice.dropped;
    const auto kind = parse_enum<Kind>(twice.kind);
    if (const auto vertex = kind ? inspection.graph.find({*kind, twice.vhost, twice.name}) : std::nullopt)
      finding.vertices = {*vertex};
  }
  return findings;
}

}  // namespace rabbitmq_graph
