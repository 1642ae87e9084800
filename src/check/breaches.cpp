#include "check/breaches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "rabbitmq_graph/flow/binding_knowledge.hpp"
#include "rabbitmq_graph/flow/flow.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::size_t max_path_steps = 50;

std::string with_groups(const std::string& text, const std::vector<std::string>& groups) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto group = static_cast<std::size_t>(text[i + 1] - '0');
    if (text[i] == '$' && group <= 9 && group < groups.size()) {
      result += groups[group];
      ++i;
    } else {
      result += text[i];
    }
  }
  return result;
}

class RuleCheck {
 public:
  RuleCheck(const Graph& graph, const HouseRule& rule)
      : graph_(&graph), rule_(&rule), flow_(graph), bindings_(graph.topology()) {
    if (rule.reaches_only) listed_.insert(rule.reaches_only->begin(), rule.reaches_only->end());
    if (rule.queue_creators) listed_.insert(rule.queue_creators->begin(), rule.queue_creators->end());
  }

  Verdict run() && {
    if (rule_->queue_creators) check_creators();
    for (std::size_t i = 0; i < graph_->vertices().size(); ++i) {
      const Vertex& vertex = graph_->vertices()[i];
      if (vertex.ref.kind != rule_->kind) continue;
      if (vertex.ref.kind == Kind::exchange &&
          !graph_->topology().knows(Aspect::exchanges, vertex.ref.vhost)) {
        unseen_.insert("exchanges");
      } else if (vertex.presence != Presence::missing &&
                 rule_->scope.covers(vertex.ref.vhost, vertex.ref.name)) {
        if (rule_->reaches_only) check_reach(i);
        if (!belongs_to_broker(vertex) && !is_temporary(vertex)) check_object(i);
      }
    }
    return {rule_->id, rule_->severity,
            rule_->description.empty() ? "Change it to follow the rule, or list it under \"ignore\"."
                                       : rule_->description,
            std::move(findings_), join({unseen_.begin(), unseen_.end()}, " and ")};
  }

 private:
  void report(std::size_t vertex, std::string message) {
    findings_.push_back(finding_at(*graph_, vertex, std::move(message)));
  }

  void check_object(std::size_t vertex) {
    std::vector<std::string> groups;
    if (rule_->named) {
      auto match = rule_->named->groups(graph_->vertices()[vertex].ref.name);
      if (!match) return report(vertex, "is not named like " + rule_->named->source());
      groups = std::move(*match);
    }
    if (!rule_->consumed_by.empty()) check_consumers(vertex, with_groups(rule_->consumed_by, groups));
    if (!rule_->bound_to.empty()) check_binding(vertex, with_groups(rule_->bound_to, groups));
  }

  void check_consumers(std::size_t queue, const std::string& account) {
    if (!graph_->knows_consumers(queue)) unseen_.insert("consumers");
    const Ref& ref = graph_->vertices()[queue].ref;
    const auto& all = graph_->topology().consumers;
    std::set<std::string> others;
    auto consumer =
        std::partition_point(all.begin(), all.end(), [&](const Consumer& c) { return c.source < ref; });
    for (; consumer != all.end() && consumer->source == ref; ++consumer) {
      if (consumer->account.empty()) {
        unseen_.insert("consumers' accounts");
      } else if (consumer->account != account) {
        others.insert(consumer->account);
      }
    }
    for (const std::string& other : others) {
      report(queue, fmt::format("is consumed by account {}, not {}", other, account));
    }
  }

  void check_binding(std::size_t queue, const std::string& exchange) {
    for (const std::size_t index : graph_->incoming(queue)) {
      const Binding* binding = graph_->connections()[index].binding;
      if (binding != nullptr && binding->source == exchange) return;
    }
    if (bindings_.is_complete(graph_->vertices()[queue].ref.vhost)) {
      report(queue, "is not bound to exchange " + exchange);
    } else {
      unseen_.insert("bindings");
    }
  }

  struct Visit {
    Step step;
    const Visit* before;
  };

  /// Searches breadth first, so that the path to each queue is a shortest one.
  void check_reach(std::size_t start) {
    const Ref& origin = graph_->vertices()[start].ref;
    if (!bindings_.is_complete(origin.vhost)) unseen_.insert("bindings");
    if (!graph_->topology().knows(Aspect::links, origin.vhost)) unseen_.insert("shovels");
    std::deque<Visit> visits{{{nullptr, {start, Key::any()}}, nullptr}};
    std::set<Position> seen{{start, Key::any()}};
    std::set<std::size_t> reached{start};
    for (std::size_t i = 0; i < visits.size(); ++i) {
      for (Step& step : flow_.forward(visits[i].step.to)) {
        const Vertex& target = graph_->vertices()[step.to.vertex];
        if (is_outside(target) && target.ref.kind != Kind::broker) continue;
        if (!seen.insert(flow_.essential(step.to)).second) continue;
        visits.push_back({std::move(step), &visits[i]});
        if (is_destination(target) && reached.insert(visits.back().step.to.vertex).second &&
            !listed_.contains(target.ref.name)) {
          report_reach(start, visits.back());
        }
      }
    }
  }

  void report_reach(std::size_t start, const Visit& last) {
    const std::size_t end = last.step.to.vertex;
    report(end, "can get messages from " +
                    phrase(graph_->vertices()[start].ref, graph_->vertices()[end].ref.vhost));
    std::vector<Step> steps;
    const Visit* visit = &last;
    for (; visit->before != nullptr && steps.size() < max_path_steps; visit = visit->before) {
      steps.push_back(visit->step);
    }
    std::reverse(steps.begin(), steps.end());
    Finding& finding = findings_.back();
    finding.path = path_lines(*graph_, visit->step.to.vertex, steps);
    if (visit->before != nullptr) finding.path.front().insert(0, "... ");
    finding.vertices.push_back(start);
  }

  void check_creators() {
    const Topology& topology = graph_->topology();
    for (const std::string& vhost : topology.vhosts) {
      if (!topology.knows(Aspect::permissions, vhost)) unseen_.insert("permissions");
    }
    for (const auto& [vhost, account, configure, write, read] : topology.permissions) {
      if (configure.empty() || configure == "^$" || listed_.contains(account)) continue;
      if (!rule_->scope.covers(vhost, account)) continue;
      findings_.push_back({"account", vhost, account, "may create queues named like " + configure});
    }
  }

  const Graph* graph_;
  const HouseRule* rule_;
  Flow flow_;
  BindingKnowledge bindings_;
  std::set<std::string> listed_;
  std::set<std::string> unseen_;
  Findings findings_;
};

}  // namespace

Verdict apply_rule(const Graph& graph, const HouseRule& rule) { return RuleCheck(graph, rule).run(); }

}  // namespace rabbitmq_graph
