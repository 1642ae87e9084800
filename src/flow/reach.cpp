#include "rabbitmq_graph/flow/reach.hpp"

#include <algorithm>
#include <deque>

#include "rabbitmq_graph/flow/dead_letters.hpp"
#include "rabbitmq_graph/flow/walk.hpp"

namespace rabbitmq_graph {
namespace {

/// Past this many patterns at one vertex, any key is assumed. That marks too much rather than too little, and
/// keeps the search linear.
constexpr std::size_t most_patterns = 32;

/// Breadth first, so that each position is first reached by its shortest way.
class ReachSearch {
 public:
  ReachSearch(const Graph& graph, Direction direction)
      : flow_(graph, {.through_missing = true}), direction_(direction), patterns_(graph.vertices().size()) {}

  void start(std::size_t vertex) {
    if (direction_ == Direction::upstream || !is_queue(vertex)) return visit({vertex, Key::any()}, 0);
    for (const Key& key : keys_in_queue(flow_.graph(), vertex)) visit({vertex, key}, 0);
  }

  void run(std::optional<std::size_t> most_steps, std::vector<bool>& marks) {
    for (; !open_.empty(); open_.pop_front()) {
      const auto [at, depth] = open_.front();
      marks[at.vertex] = true;
      if (depth == most_steps) continue;
      // A later visit for any key goes wherever this one would.
      if (!most_steps && at.key != Key::any() && patterns_[at.vertex].back() == Key::any()) continue;
      for (Step& step : flow_.steps(direction_, at)) {
        if (direction_ == Direction::downstream || can_hold(step.to)) visit(std::move(step.to), depth + 1);
      }
    }
  }

 private:
  bool is_queue(std::size_t vertex) const { return flow_.graph().vertices()[vertex].queue != nullptr; }

  /// A queue passes on only what it took in, so one retry queue on a shared exchange is not upstream of all.
  bool can_hold(const Position& at) const {
    const auto fits = [&](const Key& key) { return overlap(key, at.key); };
    return !is_queue(at.vertex) || std::ranges::any_of(keys_in_queue(flow_.graph(), at.vertex), fits);
  }

  void visit(Position at, std::size_t depth) {
    auto& seen = patterns_[at.vertex];
    if (is_outside(flow_.graph().vertices()[at.vertex]) || seen.size() >= most_patterns) at.key = Key::any();
    if (!seen.empty() && (seen.back() == Key::any() || std::ranges::count(seen, at.key) > 0)) return;
    seen.push_back(at.key);
    open_.emplace_back(std::move(at), depth);
  }

  Flow flow_;
  Direction direction_;
  std::vector<std::vector<Key>> patterns_;
  std::deque<std::pair<Position, std::size_t>> open_;  ///< Each with its number of steps from the start.
};

}  // namespace

void mark_reachable(const Graph& graph, const std::vector<std::size_t>& starts, Direction direction,
                    std::optional<std::size_t> depth, std::vector<bool>& marks) {
  ReachSearch search(graph, direction);
  for (const std::size_t vertex : starts) search.start(vertex);
  search.run(depth, marks);
}

void mark_upstream(const Graph& graph, std::vector<bool>& marks, bool (*counts)(const Connection&)) {
  std::vector<std::size_t> pending;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (marks[i]) pending.push_back(i);
  }
  while (!pending.empty()) {
    const std::size_t vertex = pending.back();
    pending.pop_back();
    for (const std::size_t index : graph.incoming(vertex)) {
      const Connection& connection = graph.connections()[index];
      if (marks[connection.from] || !counts(connection)) continue;
      marks[connection.from] = true;
      pending.push_back(connection.from);
    }
  }
}

bool ArrivalTest::may_arrive(const Position& start) {
  // A pattern's own text is one of its keys, and a single key is looked up without trying every binding.
  if (start.key.is_pattern && may_arrive({start.vertex, {start.key.text}})) return true;
  const auto [answer, is_new] = answers_.try_emplace(flow_.essential(start), false);
  if (!is_new) return answer->second;

  bool& arrives = answer->second;
  const auto is_end = [&](const Step& step) {
    const Vertex& vertex = flow_.graph().vertices()[step.to.vertex];
    return is_destination(vertex) || vertex.presence == Presence::unknown;
  };
  walk(flow_, Direction::downstream, {{nullptr, answer->first}}, [&](const Step& here, Steps& next) {
    arrives = arrives || is_end(here) || std::ranges::any_of(next, is_end);
    for (Step& step : next) step.to = flow_.essential(std::move(step.to));
    std::erase_if(next, [&](const Step& step) {
      const auto known = answers_.find(step.to);
      arrives = arrives || (known != answers_.end() && known->second);
      return arrives || known != answers_.end();
    });
  });
  return arrives;
}

}  // namespace rabbitmq_graph
