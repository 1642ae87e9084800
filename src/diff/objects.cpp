#include <fmt/format.h>

#include <algorithm>

#include "diff/comparison.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/model/policies.hpp"
#include "rabbitmq_graph/model/settings.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

using Of = Difference::Of;

/// Whether the topology lists it, and does not merely refer to it.
bool is_listed(const Vertex& vertex) {
  if (is_outside(vertex)) return vertex.component != nullptr;
  return vertex.exchange != nullptr || vertex.queue != nullptr || vertex.topic != nullptr;
}

bool has_settings(const Side& side, const Vertex& vertex) {
  const bool is_up = vertex.exchange != nullptr || (vertex.queue != nullptr && !vertex.queue->down);
  return is_up && side.topology.knows(Aspect::settings, vertex.ref.vhost);
}

EffectiveSettings settings_of(const Side& side, const Vertex& vertex) {
  return vertex.queue != nullptr ? effective_settings(side.topology, *vertex.queue)
                                 : effective_settings(side.topology, *vertex.exchange);
}

Settings notes_on(const Vertex& vertex) {
  if (vertex.component == nullptr) return {};
  const Component& component = *vertex.component;
  Settings notes{{"label", {component.label}},
                 {"type", {component.type}},
                 {"description", {component.description}},
                 {"format", {component.format}},
                 {"owner", {component.owner}},
                 {"settings", {join(component.captions, ", ")}}};
  std::erase_if(notes, [](const auto& note) { return note.second.value.empty(); });
  return notes;
}

Place route_place(const Side& side, std::size_t vertex) {
  Place place;
  for (const std::size_t index : side.graph.outgoing(vertex)) {
    const ConnectionKind kind = side.graph.connections()[index].kind;
    if (kind == ConnectionKind::dead_letter || kind == ConnectionKind::alternate)
      place.connections.push_back(index);
  }
  return place;
}

std::string route_text(const Ref& ref, Change change) {
  return fmt::format("{} of {} {}", ref.kind == Kind::queue ? "dead-letter route" : "alternate exchange",
                     phrase(ref, ref.vhost), name_of(change));
}

void report_lone_route(const Side& side, std::size_t vertex, const Settings& route,
                       Differences& differences) {
  if (route.empty()) return;
  const Ref& ref = side.graph.vertices()[vertex].ref;
  differences.push_back(
      side.only_here(Of::route, ref.vhost, route_text(ref, side.own_change), route_place(side, vertex)));
  differences.back().details = listed_settings(route);
}

void report_lone_objects(const Side& side, const Side& other, Differences& differences) {
  for (std::size_t i = 0; i < side.twins.size(); ++i) {
    const Vertex& vertex = side.graph.vertices()[i];
    const bool is_shared = side.twins[i] && is_listed(other.graph.vertices()[*side.twins[i]]);
    if (!is_listed(vertex) || is_shared || belongs_to_broker(vertex) || !other.would_show(vertex)) continue;
    const std::string text =
        fmt::format("{} {}", phrase(vertex.ref, vertex.ref.vhost), name_of(side.own_change));
    differences.push_back(side.only_here(Of::object, vertex.ref.vhost, text, {{i}}));
    if (has_settings(side, vertex)) report_lone_route(side, i, settings_of(side, vertex).route, differences);
  }
}

class SharedObjects {
 public:
  SharedObjects(const Side& before, const Side& after)
      : before_(&before),
        after_(&after),
        policies_{{before.topology, before.topology.policies}, {after.topology, after.topology.policies}},
        operator_policies_{{before.topology, before.topology.operator_policies},
                           {after.topology, after.topology.operator_policies}},
        same_policies_(before.topology.policies == after.topology.policies &&
                       before.topology.operator_policies == after.topology.operator_policies &&
                       before.topology.broker_version == after.topology.broker_version) {}

  void compare(std::size_t old_index, std::size_t new_index, Differences& differences) const {
    const Vertex& old = before_->graph.vertices()[old_index];
    const Vertex& now = after_->graph.vertices()[new_index];
    EffectiveSettings was;
    EffectiveSettings is;
    if (has_settings(*before_, old) && has_settings(*after_, now)) {
      old.queue != nullptr ? read_settings(*old.queue, *now.queue, was, is)
                           : read_settings(*old.exchange, *now.exchange, was, is);
    }
    if (before_->has_notes && after_->has_notes) {
      was.own.merge(notes_on(old));
      is.own.merge(notes_on(now));
    }
    const Ref& ref = old.ref;
    if (auto details = changed_settings(was.own, is.own); !details.empty()) {
      differences.push_back({Of::object, Change::changed, ref.vhost, phrase(ref, ref.vhost) + " changed",
                             std::move(details), Place{{old_index}}, Place{{new_index}}});
    }
    if (was.route.empty() || is.route.empty()) {
      report_lone_route(*before_, old_index, was.route, differences);
      report_lone_route(*after_, new_index, is.route, differences);
    } else if (auto details = changed_settings(was.route, is.route); !details.empty()) {
      differences.push_back({Of::route, Change::changed, ref.vhost, route_text(ref, Change::changed),
                             std::move(details), route_place(*before_, old_index),
                             route_place(*after_, new_index)});
    }
  }

 private:
  /// One kind of policy, on both sides.
  struct Matchers {
    PolicyMatcher before;
    PolicyMatcher after;

    /// Which of two tied policies a broker picks is chance, not a change.
    template <typename Object>
    void settle_tie(const Object& old, Object& now, std::string Object::*policy) const {
      if (old.*policy != now.*policy &&
          std::ranges::count(before.candidates(old), now.*policy, &Policy::name) > 0 &&
          std::ranges::count(after.candidates(now), old.*policy, &Policy::name) > 0)
        now.*policy = old.*policy;
    }
  };

  void settle(Exchange& old, Exchange& now) const {
    policies_.settle_tie(old, now, &Exchange::policy);
    if (old.type.empty() || now.type.empty()) now.type = old.type;
  }

  /// Takes out of both what only one side can know.
  void settle(Queue& old, Queue& now) const {
    // A file leaves a queue's type to the vhost's default, and with it which policies suit the queue.
    const auto take_type = [](Queue& queue, const Queue& other, const PolicyMatcher& policies,
                              const PolicyMatcher& caps) {
      if (!queue.type.empty() || other.type.empty()) return;
      queue.type = other.type;
      choose_policy(policies.candidates(queue), queue.policy);
      choose_policy(caps.candidates(queue), queue.operator_policy);
    };
    take_type(old, now, policies_.before, operator_policies_.before);
    take_type(now, old, policies_.after, operator_policies_.after);
    policies_.settle_tie(old, now, &Queue::policy);
    operator_policies_.settle_tie(old, now, &Queue::operator_policy);
    if (!both_know(*before_, *after_, Aspect::operator_policies, old.vhost))
      old.operator_policy = now.operator_policy = "";
  }

  template <typename Object>
  void read_settings(Object old, Object now, EffectiveSettings& was, EffectiveSettings& is) const {
    if (old == now && same_policies_) return;
    settle(old, now);
    was = effective_settings(before_->topology, old);
    is = effective_settings(after_->topology, now);
  }

  const Side* before_;
  const Side* after_;
  Matchers policies_;
  Matchers operator_policies_;
  bool same_policies_;  ///< Then equal objects have equal settings, as nearly all do.
};

}  // namespace

void compare_objects(const Side& before, const Side& after, Differences& differences) {
  report_lone_objects(before, after, differences);
  report_lone_objects(after, before, differences);
  const SharedObjects shared(before, after);
  for (std::size_t i = 0; i < before.twins.size(); ++i) {
    const auto twin = before.twins[i];
    if (twin && is_listed(before.graph.vertices()[i]) && is_listed(after.graph.vertices()[*twin])) {
      shared.compare(i, *twin, differences);
    }
  }
}

}  // namespace rabbitmq_graph
