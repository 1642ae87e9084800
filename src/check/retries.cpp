#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "check/checks.hpp"
#include "rabbitmq_graph/flow/dead_letters.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/flow/walk.hpp"

namespace rabbitmq_graph {
namespace {

/// A finding names a few of the queues that get copies, and there may be thousands.
constexpr std::size_t most_named_siblings = 5;

/// A ladder of delays doubles the patterns at each rung. Following only so many can miss a copy, but invents
/// none.
constexpr std::size_t most_patterns_followed = 32;

/// Thousands of patterns that all overlap each other would take the square of that. Past so many steps, a
/// pattern's own text is tried as its one key, which likewise invents nothing.
constexpr std::size_t most_steps_with_patterns = 50'000;

/// Where the messages that come back by one way end up.
class Returns {
 public:
  void add(const Position& arrival) {
    keys_by_queue_[arrival.vertex].push_back(arrival.key);
    const auto [entry, is_new] = queues_by_key_.try_emplace(arrival.key);
    entry->second.insert(arrival.vertex);
    if (!is_new) return;
    index_.add(keys_.size(), arrival.key);
    keys_.push_back(arrival.key);
  }

  /// Some of the other queues that get a message which returns to this one.
  std::set<std::size_t> siblings_of(std::size_t queue) {
    std::set<std::size_t> siblings;
    for (const Key& key : keys_by_queue_[queue]) {
      for (const std::size_t other : some_takers(key)) siblings.insert(other);
    }
    siblings.erase(queue);
    return siblings;
  }

 private:
  const std::set<std::size_t>& some_takers(const Key& key) {
    const auto [entry, is_new] = takers_.try_emplace(key);
    if (!is_new) return entry->second;
    for (const std::size_t number : index_.candidates({&key, 1})) {
      if (!overlap(key, keys_[number])) continue;
      for (const std::size_t queue : queues_by_key_[keys_[number]]) {
        if (entry->second.size() > most_named_siblings + 1) return entry->second;
        entry->second.insert(queue);
      }
    }
    return entry->second;
  }

  std::map<std::size_t, std::vector<Key>> keys_by_queue_;
  std::map<Key, std::set<std::size_t>> queues_by_key_;
  std::vector<Key> keys_;
  KeyIndex index_;
  std::map<Key, std::set<std::size_t>> takers_;
};

class RetrySearch {
 public:
  explicit RetrySearch(Inspection& inspection)
      : graph_(inspection.graph), flow_(inspection.flow), waits_(graph_.vertices().size()) {
    for (std::size_t i = 0; i < waits_.size(); ++i) {
      const Vertex& vertex = graph_.vertices()[i];
      waits_[i] = vertex.queue == nullptr
                      ? delays(graph_, vertex)
                      : dead_letter_connection(graph_, i) != nullptr && !is_read(graph_, i) &&
                            (delays(graph_, vertex) || has_retry_name(vertex.ref.name));
    }
    leads_to_wait_ = waits_;
    mark_upstream(graph_, leads_to_wait_,
                  [](const Connection& each) { return each.kind != ConnectionKind::dead_letter; });
  }

  std::optional<Finding> judge(const Connection& route) {
    if (!leads_to_wait_[route.to]) return std::nullopt;
    for (Key key : dead_letter_keys(graph_, route)) {
      key.is_pattern = key.is_pattern && steps_ < most_steps_with_patterns;
      for (const Position& wait : waits_from(flow_.essential({route.to, key}))) {
        const Position back = way_back_from(wait);
        const auto siblings = returns_from(back).siblings_of(route.from);
        if (!siblings.empty()) return describe(route.from, wait.vertex, back.vertex, siblings);
      }
    }
    return std::nullopt;
  }

 private:
  /// Follows what is sure to happen, through exchanges and the vertices that pass `goes_on`, to the others.
  template <typename Test>
  std::vector<Position> ends_from(const Position& start, Test goes_on) {
    std::vector<Position> ends;
    std::map<std::size_t, std::size_t> visits;
    walk(flow_, Direction::downstream, {{nullptr, start}}, [&](const Step& here, Steps& next) {
      if (!goes_on(here.to.vertex)) {
        ends.push_back(here.to);
        next.clear();
      }
      if (++visits[here.to.vertex] > most_patterns_followed) next.clear();
      if (here.to.key.is_pattern) steps_ += next.size();
      std::erase_if(next, [](const Step& step) {
        return step.certainty > Certainty::some_keys ||
               (step.connection != nullptr && step.connection->link != nullptr);
      });
    });
    return ends;
  }

  bool is_exchange(std::size_t vertex) const { return graph_.vertices()[vertex].ref.kind == Kind::exchange; }

  /// Where dead letters wait first.
  const std::vector<Position>& waits_from(const Position& start) {
    const auto [entry, is_new] = first_waits_.try_emplace(start);
    if (!is_new) return entry->second;
    entry->second = ends_from(start, [&](std::size_t at) { return is_exchange(at) && !waits_[at]; });
    std::erase_if(entry->second, [&](const Position& end) { return !waits_[end.vertex]; });
    return entry->second;
  }

  /// Thousands of retry queues may share this, and with it the search of what lies behind.
  Position way_back_from(const Position& wait) {
    const Connection* route = dead_letter_connection(graph_, wait.vertex);
    return flow_.essential(route == nullptr ? wait : Position{route->to, route->gives.value_or(wait.key)});
  }

  Returns& returns_from(const Position& back) {
    const auto [entry, is_new] = returns_.try_emplace(back);
    if (!is_new) return entry->second;
    for (const Position& end :
         ends_from(back, [&](std::size_t at) { return is_exchange(at) || waits_[at]; })) {
      if (graph_.vertices()[end.vertex].queue != nullptr) entry->second.add(end);
    }
    return entry->second;
  }

  Finding describe(std::size_t queue, std::size_t wait, std::size_t way_back,
                   const std::set<std::size_t>& siblings) const {
    Finding finding = finding_at(graph_, queue, "");
    std::vector<std::string> names;
    for (const std::size_t sibling : siblings) {
      if (names.size() < most_named_siblings)
        names.push_back(phrase(graph_.vertices()[sibling].ref, finding.vhost));
    }
    finding.message = fmt::format("retries through {}, and each retry also goes to {}{}",
                                  phrase(graph_.vertices()[wait].ref, finding.vhost), short_list(names),
                                  names.size() < siblings.size() ? " and more" : "");
    finding.vertices.push_back(wait);
    finding.vertices.insert(finding.vertices.end(), siblings.begin(), siblings.end());
    finding.cause = cause_at(graph_, way_back, "sends other queues copies of the retries of");
    return finding;
  }

  const Graph& graph_;
  Flow& flow_;
  std::vector<bool> waits_;
  std::vector<bool> leads_to_wait_;
  std::map<Position, std::vector<Position>> first_waits_;
  std::map<Position, Returns> returns_;
  std::size_t steps_ = 0;
};

}  // namespace

Findings duplicating_retries(Inspection& inspection) {
  RetrySearch search(inspection);
  Findings findings;
  for (const Connection& route : inspection.graph.connections()) {
    if (route.kind != ConnectionKind::dead_letter) continue;
    if (auto finding = search.judge(route)) findings.push_back(std::move(*finding));
  }
  return findings;
}

}  // namespace rabbitmq_graph
