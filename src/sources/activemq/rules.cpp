#include "sources/activemq/rules.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

/// Whether a virtual topic's messages go to a queue. Either name may have wildcards, except that the broker
/// wants the part of the prefix before its first wildcard word for word.
bool feeds(const VirtualTopicRule& rule, const std::string& topic, const std::string& queue) {
  const std::size_t wildcard = rule.prefix.find(".*");
  if (wildcard != std::string::npos && !queue.starts_with(rule.prefix.substr(0, wildcard))) return false;
  return destinations_overlap(rule.prefix + topic + rule.postfix, queue);
}

/// What is left of a queue's name without as many words and letters as the rule's prefix and postfix have.
std::optional<std::string> topic_within(const VirtualTopicRule& rule, std::string_view queue) {
  const auto before = split(rule.prefix, '.');
  const auto after = split(rule.postfix, '.');
  const auto words = split(queue, '.');
  if (words.size() + 1 < before.size() + after.size()) return std::nullopt;
  const auto skipped_before = static_cast<std::ptrdiff_t>(before.size() - 1);
  const auto skipped_after = static_cast<std::ptrdiff_t>(after.size() - 1);
  const std::string middle =
      join(std::vector<std::string>(words.begin() + skipped_before, words.end() - skipped_after), ".");
  const std::size_t affixes = before.back().size() + after.front().size();
  if (middle.size() <= affixes) return std::nullopt;
  return middle.substr(before.back().size(), middle.size() - affixes);
}

class Forwarding {
 public:
  Forwarding(const ForwardingRules& rules, const std::string& broker, bool complete,
             Destinations& destinations)
      : rules_(rules), broker_(broker), complete_(complete), destinations_(destinations) {}

  /// What one rule creates another may apply to, so every destination is named before the first link is made.
  std::vector<Link> links() {
    for (const CompositeRule& rule : rules_.composites) {
      if (!is_destination_pattern(rule.source.name)) destinations_.add(rule.source);
      for (const auto& target : rule.targets) {
        if (!is_destination_pattern(target.destination.name)) destinations_.add(target.destination);
      }
    }
    for (const Ref& queue : destinations_.all()) {
      if (queue.kind == Kind::queue && is_destination_pattern(queue.name)) pattern_queues_.push_back(queue);
    }
    for (const CompositeRule& rule : rules_.composites) note_swallowed(rule);
    const std::vector<Ref> queues = destinations_.matching(queue_named(">"));
    for (const MirrorRule& rule : rules_.mirrors) mirror(rule, queues);
    for (const VirtualTopicRule& rule : rules_.virtual_topics) name_virtual_topics(rule);

    for (const VirtualTopicRule& rule : rules_.virtual_topics) link_virtual_topics(rule);
    for (const CompositeRule& rule : rules_.composites) link_composite(rule);
    for (const MirrorRule& rule : rules_.mirrors) {
      mirror(rule, {fed_patterns_.begin(), fed_patterns_.end()});
      if (!complete_ && queues.empty()) mirror(rule, {queue_named(">")});
    }
    return std::move(links_);
  }

 private:
  /// The queues whose names fit a prefix and a postfix, by the topic in between.
  struct Subscribers {
    Destinations topics;
    std::multimap<std::string, Ref> queues;
  };

  Ref queue_named(std::string name) const { return {Kind::queue, broker_, std::move(name)}; }
  Ref topic_named(std::string name) const { return {Kind::topic, broker_, std::move(name)}; }

  std::vector<Ref> matching_or_itself(const Ref& pattern) const {
    const std::vector<Ref> found = destinations_.matching(pattern);
    return found.empty() ? std::vector{pattern} : found;
  }

  void link(ConnectionKind kind, const Ref& from, const Ref& to, std::string label) {
    destinations_.add(from);
    destinations_.add(to);
    if (to.kind == Kind::queue && is_destination_pattern(to.name)) fed_patterns_.insert(to);
    links_.push_back({kind, from, to, std::move(label)});
  }

  void note_swallowed(const CompositeRule& rule) {
    if (rule.keeps_messages) return;
    for (const Ref& source : destinations_.matching(rule.source)) {
      swallowed_at_[source] = std::max(swallowed_at_[source], rule.position);
    }
  }

  /// Later interceptors see a message first, so a mirror misses what a later one forwards and does not keep.
  void mirror(const MirrorRule& rule, const std::vector<Ref>& queues) {
    for (const Ref& queue : queues) {
      const auto swallowed = swallowed_at_.find(queue);
      if (swallowed != swallowed_at_.end() && swallowed->second > rule.position) continue;
      link(ConnectionKind::mirror, queue, topic_named(rule.prefix + queue.name + rule.postfix), "");
    }
  }

  /// Worked out once for all the rules that share a prefix and a postfix.
  const Subscribers& subscribers_under(const VirtualTopicRule& rule) {
    const auto [entry, is_new] = subscribers_.try_emplace({rule.prefix, rule.postfix});
    if (!is_new) return entry->second;
    const std::string whole_words = rule.prefix.substr(0, rule.prefix.rfind('.') + 1);
    for (const Ref& queue : destinations_.matching(queue_named(whole_words + ">"))) {
      const auto topic = topic_within(rule, queue.name);
      if (!topic || !feeds(rule, *topic, queue.name)) continue;
      entry->second.topics.add(topic_named(*topic));
      entry->second.queues.emplace(*topic, queue);
    }
    return entry->second;
  }

  void name_virtual_topics(const VirtualTopicRule& rule) {
    if (!is_destination_pattern(rule.name)) destinations_.add(topic_named(rule.name));
    for (const Ref& topic : subscribers_under(rule).topics.matching(topic_named(rule.name)))
      destinations_.add(topic);
  }

  void link_virtual_topics(const VirtualTopicRule& rule) {
    const std::string label = rule.selector_aware ? "virtual topic, by selector" : "virtual topic";
    const std::size_t links_before = links_.size();
    const auto& named_queues = subscribers_under(rule).queues;
    for (const Ref& topic : destinations_.matching(topic_named(rule.name))) {
      for (auto [each, end] = named_queues.equal_range(topic.name); each != end; ++each) {
        link(ConnectionKind::forward, topic, each->second, label);
      }
      for (const Ref& queue : pattern_queues_) {
        if (feeds(rule, topic.name, queue.name)) link(ConnectionKind::forward, topic, queue, label);
      }
    }
    if (!complete_ && !rule.implied && links_.size() == links_before) {
      link(ConnectionKind::forward, topic_named(rule.name),
           queue_named(rule.prefix + rule.name + rule.postfix), label);
    }
  }

  void link_composite(const CompositeRule& rule) {
    for (const Ref& source : matching_or_itself(rule.source)) {
      destinations_.add(source);
      for (const auto& target : rule.targets) {
        for (const Ref& to : matching_or_itself(target.destination)) {
          link(ConnectionKind::forward, source, to, target.selector);
        }
      }
    }
  }

  const ForwardingRules& rules_;
  const std::string& broker_;
  bool complete_;
  Destinations& destinations_;
  std::map<std::pair<std::string, std::string>, Subscribers> subscribers_;
  std::vector<Ref> pattern_queues_;
  std::set<Ref> fed_patterns_;  ///< Queues named by a pattern get messages only from a rule.
  std::map<Ref, std::size_t> swallowed_at_;
  std::vector<Link> links_;
};

}  // namespace

std::vector<Link> apply_rules(const ForwardingRules& rules, const std::string& broker, bool complete,
                              Destinations& destinations) {
  return Forwarding(rules, broker, complete, destinations).links();
}

}  // namespace rabbitmq_graph
