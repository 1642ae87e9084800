#include "rabbitmq_graph/diff/alignment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/model/policies.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

bool manages_only_some(const Topology& topology) {
  return std::ranges::count(topology.unseen, Aspect::accounts, &Unseen::aspect) > 0;
}

void take_arguments(Arguments& own, const UnknownSettings& unknown, const Arguments& other) {
  for (const auto& entry : other) {
    if (is_unknown(unknown, entry.first)) own.insert(entry);
  }
}

template <typename Object>
void take_settings(Object& own, const Object& other) {
  if (is_unknown(own.unknown, "type")) own.type = other.type;
  if (is_unknown(own.unknown, "durable")) own.durable = other.durable;
  if (is_unknown(own.unknown, "auto-delete")) own.auto_delete = other.auto_delete;
  take_arguments(own.arguments, own.unknown, other.arguments);
}

void take_settings(Policy& own, const Policy& other) {
  const auto is_open = [&](const char* setting) { return std::ranges::count(own.unknown, setting) > 0; };
  if (is_open("pattern")) own.pattern = other.pattern;
  if (is_open("priority")) own.priority = other.priority;
  if (is_open("apply-to")) own.apply_to = other.apply_to;
  take_arguments(own.definition, own.unknown, other.definition);
}

/// Fills in one side from the other.
class UnknownFiller {
 public:
  UnknownFiller(Topology& own, const Topology& other, std::set<std::string>& open)
      : own_(own), other_(other), open_(open) {}

  void fill() {
    fill_settings("exchange", own_.exchanges, &Topology::find_exchange);
    fill_settings("queue", own_.queues, &Topology::find_queue);
    fill_settings("policy", own_.policies, &Topology::find_policy);
    fill_settings("operator policy", own_.operator_policies, &Topology::find_operator_policy);
    fill_links();
    if (!has_filled_) return;
    own_.normalise();
    // Which policy applies depends on patterns, and on the queue's type.
    apply_policies(own_);
    apply_operator_policies(own_);
  }

 private:
  template <typename Object>
  void fill_settings(const char* noun, std::vector<Object>& objects,
                     const Object* (Topology::*find)(std::string_view, std::string_view) const) {
    for (Object& object : objects) {
      const Object* twin = object.unknown.empty() ? nullptr : (other_.*find)(object.vhost, object.name);
      if (twin == nullptr) continue;
      take_settings(object, *twin);
      has_filled_ = true;
      // Two versions of one manifest that both leave `durable` out get the same from the operator.
      if (object.unknown != twin->unknown)
        open_.insert(fmt::format("{} of {} {}", join(object.unknown, " and "), noun, object.name));
    }
  }

  static std::vector<std::string> uri_keys(const Link& link) {
    if (link.kind == ConnectionKind::shovel) return {"src-uri", "dest-uri"};
    return link.kind == ConnectionKind::federation && !link.name.empty() ? std::vector<std::string>{"uri"}
                                                                         : std::vector<std::string>();
  }

  /// A shovel is known by its vhost and name, and a federation link by its downstream end too.
  static std::pair<Ref, std::string> identity_of(const Link& link) {
    const Value* vhost = find_value(link.settings, "vhost");
    return {link.kind == ConnectionKind::federation ? link.to
                                                    : Ref{Kind::broker, vhost != nullptr ? vhost->text : ""},
            link.name};
  }

  /// A broker has no link without URIs, but a declaration may keep them in a Secret that is not at hand.
  void fill_links() {
    std::map<std::pair<Ref, std::string>, const Link*> twins;
    for (const Link& link : other_.links) {
      if (!uri_keys(link).empty()) twins.emplace(identity_of(link), &link);
    }
    std::vector<Queue> declared;
    for (Link& link : own_.links) {
      for (const std::string& key : uri_keys(link)) {
        const auto twin = link.settings.contains(key) ? twins.end() : twins.find(identity_of(link));
        if (twin == twins.end() || !twin->second->settings.contains(key)) continue;
        take_end(link, *twin->second, key, declared);
      }
    }
    own_.queues.insert(own_.queues.end(), declared.begin(), declared.end());
  }

  void take_end(Link& link, const Link& twin, const std::string& key, std::vector<Queue>& declared) {
    const bool is_target = key == "dest-uri";
    Ref& end = is_target ? link.to : link.from;
    end = is_target ? twin.to : twin.from;
    link.settings[key] = twin.settings.at(key);
    has_filled_ = true;
    open_.insert(fmt::format("the URIs of {} {}", name_of(link.kind), link.name));
    if (link.kind != ConnectionKind::shovel || end.kind == Kind::broker) return;
    const ShovelEnd named = is_target ? shovel_target(link.settings) : shovel_source(link.settings);
    if (named.kind != Kind::broker) end = {named.kind, end.vhost, named.name};
    // Now that it is known where, the shovel declares its queue.
    const Queue* queue = end.kind == Kind::queue ? other_.find_queue(end.vhost, end.name) : nullptr;
    if (queue != nullptr && !own_.has(end)) declared.push_back(*queue);
  }

  Topology& own_;
  const Topology& other_;
  std::set<std::string>& open_;
  bool has_filled_ = false;
};

/// A broker has accounts that no declaration made, such as the one with which the others are applied.
void keep_declared_accounts(Topology& declared, Topology& whole) {
  std::erase_if(declared.permissions,
                [](const Permission& each) { return each.account.starts_with(unnamed_account_prefix); });
  std::set<std::string> accounts;
  for (const Permission& each : declared.permissions) accounts.insert(each.account);
  std::erase_if(whole.permissions, [&](const Permission& each) {
    return !declared.knows(Aspect::accounts, each.vhost) && !accounts.contains(each.account);
  });
}

}  // namespace

void share_declared_vhosts(Topology& before, Topology& after) {
  if (!manages_only_some(before) || !manages_only_some(after)) return;
  const std::vector<std::string> old_ones = before.vhosts;
  // One that is unseen by name was left out on purpose.
  std::ranges::copy_if(after.vhosts, std::back_inserter(before.vhosts), [&](const std::string& vhost) {
    return !std::ranges::binary_search(before.unseen, Unseen{Aspect::vhosts, vhost});
  });
  after.vhosts.insert(after.vhosts.end(), old_ones.begin(), old_ones.end());
  for (Topology* side : {&before, &after}) {
    // The same goes for the first permission and the last, and for objects beside those whose names are not
    // known yet.
    std::erase_if(side->unseen, [](const Unseen& gap) {
      return gap.aspect == Aspect::permissions || gap.aspect == Aspect::topic_permissions ||
             gap.aspect == Aspect::objects;
    });
    side->normalise();
  }
}

std::vector<std::string> fill_unknowns(Topology& before, Topology& after) {
  if (manages_only_some(before) && !manages_only_some(after)) keep_declared_accounts(before, after);
  if (manages_only_some(after) && !manages_only_some(before)) keep_declared_accounts(after, before);
  std::set<std::string> open;
  UnknownFiller(before, after, open).fill();
  UnknownFiller(after, before, open).fill();
  if (open.empty()) return {};
  return {fmt::format("what a declaration leaves open ({})", short_list({open.begin(), open.end()}))};
}

}  // namespace rabbitmq_graph
