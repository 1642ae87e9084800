#include "rabbitmq_graph/analysis/key_flow.hpp"

#include <algorithm>
#include <deque>

#include "rabbitmq_graph/model/routing_key.hpp"
#include "rabbitmq_graph/model/settings.hpp"

namespace rabbitmq_graph {
namespace {

/// Past this many patterns at one vertex, any key is assumed, which keeps the search linear.
constexpr std::size_t most_patterns = 32;

/// The connection gives each message a new key.
bool stamps_key(const Connection& connection) {
  return connection.kind != ConnectionKind::binding && connection.routing_key.has_value();
}

class Search {
 public:
  Search(const Graph& graph, Direction direction)
      : graph_(graph), direction_(direction), patterns_(graph.vertices().size()) {}

  void start(std::size_t vertex) {
    // What leaves a queue has the keys that entered it.
    const auto incoming = graph_.incoming(vertex);
    if (direction_ == Direction::upstream || graph_.vertices()[vertex].queue == nullptr || incoming.empty()) {
      return visit(vertex, std::string(any_key), 0);
    }
    for (const std::size_t in : incoming)
      visit(vertex, std::string(keys_of(graph_, graph_.connections()[in])), 0);
  }

  void run(std::optional<std::size_t> depth, std::vector<bool>& marks) {
    for (; !open_.empty(); open_.pop_front()) {
      const Step step = open_.front();
      marks[step.vertex] = true;
      if (step.depth == depth) continue;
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
    std::string keys;
    std::size_t depth;
  };

  std::optional<std::string> keys_after(const Connection& connection, std::string_view keys) const {
    return stamps_key(connection) ? connection.routing_key : keys_along(graph_, connection, keys);
  }

  std::optional<std::string> keys_before(const Connection& connection, std::string_view wanted) const {
    auto keys = keys_along(graph_, connection, wanted);
    if (keys && stamps_key(connection)) return std::string(any_key);
    // A queue passes on only what it took in.
    const auto incoming = graph_.incoming(connection.from);
    const auto takes = [&](std::size_t in) {
      return keys_along(graph_, graph_.connections()[in], *keys).has_value();
    };
    const bool is_queue = graph_.vertices()[connection.from].queue != nullptr;
    if (keys && is_queue && !incoming.empty() && std::ranges::none_of(incoming, takes)) return std::nullopt;
    return keys;
  }

  void visit(std::size_t vertex, std::string keys, std::size_t depth) {
    auto& seen = patterns_[vertex];
    // An application sends what it likes, whatever it received.
    if (!lives_in_vhost(graph_.vertices()[vertex].ref.kind) || seen.size() >= most_patterns) keys = any_key;
    if (!seen.empty() && (seen.back() == any_key || std::ranges::count(seen, keys) > 0)) return;
    seen.push_back(keys);
    open_.push_back({vertex, std::move(keys), depth});
  }

  const Graph& graph_;
  Direction direction_;
  std::vector<std::vector<std::string>> patterns_;
  std::deque<Step> open_;
};

}  // namespace

bool routes_by_key(const Exchange* exchange) {
  if (exchange == nullptr) return true;
  const std::string_view type = routing_type(*exchange);
  return type == "topic" || type == "direct" || type == "x-lvc" || type.empty();
}

std::string_view keys_of(const Graph& graph, const Connection& connection) {
  const bool ignored = connection.kind == ConnectionKind::binding &&
                       !routes_by_key(graph.vertices()[connection.from].exchange);
  return ignored || !connection.routing_key ? any_key : std::string_view(*connection.routing_key);
}

std::optional<std::string> keys_along(const Graph& graph, const Connection& connection,
                                      std::string_view keys) {
  const std::string_view own = keys_of(graph, connection);
  if (!topics_overlap(keys, own)) return std::nullopt;
  return narrower_topic(keys, own);
}

void mark_reachable(const Graph& graph, const std::vector<std::size_t>& starts, Direction direction,
                    std::optional<std::size_t> depth, std::vector<bool>& marks) {
  Search search(graph, direction);
  for (const std::size_t vertex : starts) search.start(vertex);
  search.run(depth, marks);
}

}  // namespace rabbitmq_graph
