#include "rabbitmq_graph/flow/reach.hpp"

#include <algorithm>
#include <deque>

#include "rabbitmq_graph/flow/keys.hpp"

namespace rabbitmq_graph {
namespace {

/// Past this many patterns at one vertex, any key is assumed, which keeps the search linear.
constexpr std::size_t most_patterns = 32;

class Search {
 public:
  Search(const Graph& graph, Direction direction)
      : graph_(graph), direction_(direction), patterns_(graph.vertices().size()) {}

  void start(std::size_t vertex) {
    // What leaves a queue has the keys that entered it.
    const auto incoming = graph_.incoming(vertex);
    if (direction_ == Direction::upstream || graph_.vertices()[vertex].queue == nullptr || incoming.empty()) {
      return visit(vertex, Key::any(), 0);
    }
    for (const std::size_t in : incoming) visit(vertex, keys_of(graph_.connections()[in]), 0);
  }

  void run(std::optional<std::size_t> depth, std::vector<bool>& marks) {
    for (; !open_.empty(); open_.pop_front()) {
      const Step step = open_.front();
      marks[step.vertex] = true;
      if (step.depth == depth) continue;
      // A later step for any key goes wherever this one would.
      if (!depth && step.keys != Key::any() && patterns_[step.vertex].back() == Key::any()) continue;
      const bool down = direction_ == Direction::downstream;
      for (const std::size_t index : down ? graph_.outgoing(step.vertex) : graph_.incoming(step.vertex)) {
        const Connection& connection = graph_.connections()[index];
        const auto keys = down ? keys_after(connection, step.keys) : keys_before(connection, step.keys);
        if (keys) visit(down ? connection.to : connection.from, *keys, step.depth + 1);
      }
    }
  }

 private:
  struct Step {
    std::size_t vertex;
    Key keys;
    std::size_t depth;
  };

  std::optional<Key> keys_after(const Connection& connection, const Key& keys) const {
    return stamps_key(connection) ? keys_of(connection) : keys_along(connection, keys);
  }

  std::optional<Key> keys_before(const Connection& connection, const Key& wanted) const {
    auto keys = keys_along(connection, wanted);
    if (keys && stamps_key(connection)) return Key::any();
    // A queue passes on only what it took in.
    const auto incoming = graph_.incoming(connection.from);
    const auto takes = [&](std::size_t in) {
      return keys_along(graph_.connections()[in], *keys).has_value();
    };
    const bool is_queue = graph_.vertices()[connection.from].queue != nullptr;
    if (keys && is_queue && !incoming.empty() && std::ranges::none_of(incoming, takes)) return std::nullopt;
    return keys;
  }

  void visit(std::size_t vertex, Key keys, std::size_t depth) {
    auto& seen = patterns_[vertex];
    // An application sends what it likes, whatever it received.
    if (!lives_in_vhost(graph_.vertices()[vertex].ref.kind) || seen.size() >= most_patterns)
      keys = Key::any();
    if (!seen.empty() && (seen.back() == Key::any() || std::ranges::count(seen, keys) > 0)) return;
    seen.push_back(keys);
    open_.push_back({vertex, std::move(keys), depth});
  }

  const Graph& graph_;
  Direction direction_;
  std::vector<std::vector<Key>> patterns_;
  std::deque<Step> open_;
};

}  // namespace

void mark_reachable(const Graph& graph, const std::vector<std::size_t>& starts, Direction direction,
                    std::optional<std::size_t> depth, std::vector<bool>& marks) {
  Search search(graph, direction);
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

}  // namespace rabbitmq_graph
