#include "rabbitmq_graph/analysis/dead_letters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "rabbitmq_graph/analysis/phrases.hpp"
#include "rabbitmq_graph/analysis/router.hpp"
#include "rabbitmq_graph/model/settings.hpp"

namespace rabbitmq_graph {
namespace {

const Connection* dead_letter_connection(const Graph& graph, std::size_t queue) {
  for (const std::size_t index : graph.outgoing(queue)) {
    if (graph.connections()[index].kind == ConnectionKind::dead_letter) return &graph.connections()[index];
  }
  return nullptr;
}

bool delays(const Graph& graph, const Vertex& vertex) {
  if (vertex.exchange != nullptr) return vertex.exchange->type == "x-delayed-message";
  const Value* ttl =
      vertex.queue != nullptr ? queue_setting(graph.topology(), *vertex.queue, "message-ttl") : nullptr;
  return ttl != nullptr && ttl->text != "0";
}

/// The keys of a queue's dead letters: the one that it gives them, else those with which messages arrive.
std::set<Key> dead_letter_keys(const Graph& graph, const Router& router, const Connection& route) {
  if (route.routing_key) return {Key{*route.routing_key}};
  std::set<Key> keys;
  for (const std::size_t index : graph.incoming(route.from)) {
    const Connection& connection = graph.connections()[index];
    if (connection.binding != nullptr) keys.insert(router.keys_of(connection));
  }
  if (keys.empty()) keys.insert({graph.vertices()[route.from].ref.name});
  return keys;
}

/// Tells whether a message may get from an exchange to a queue.
class Deliveries {
 public:
  explicit Deliveries(const Graph& graph) : graph_(&graph), router_(graph) {}

  const Router& router() const { return router_; }

  bool may_arrive(std::size_t start, const Key& key) {
    // A pattern's own text is one of its keys, and a single key is looked up without trying every binding.
    return (key.is_pattern && remembered(router_.position(start, {key.text}))) ||
           remembered(router_.position(start, key));
  }

 private:
  bool remembered(const Position& start) {
    const auto [answer, is_new] = answers_.try_emplace(start);
    if (is_new) answer->second = search(start);
    return answer->second;
  }

  bool search(const Position& start) {
    std::set<Position> seen{start};
    std::vector<Position> pending{start};
    while (!pending.empty()) {
      const auto [vertex, key] = std::move(pending.back());
      pending.pop_back();
      const Vertex& here = graph_->vertices()[vertex];
      if (is_destination(here) || here.presence == Presence::unknown) return true;
      for (Step& step : router_.steps(vertex, key)) {
        if (is_destination(graph_->vertices()[step.to])) return true;
        if (seen.emplace(step.to, step.key).second) pending.emplace_back(step.to, std::move(step.key));
      }
    }
    return false;
  }

  const Graph* graph_;
  Router router_;
  std::map<Position, bool> answers_;
};

Findings find_losses(const Graph& graph, bool total) {
  const BindingKnowledge bindings(graph.topology());
  Deliveries deliveries(graph);
  Findings findings;
  for (const Connection& route : graph.connections()) {
    if (route.kind != ConnectionKind::dead_letter) continue;
    const Ref& queue = graph.vertices()[route.from].ref;
    const Vertex& target = graph.vertices()[route.to];
    const bool exchange_is_missing =
        target.ref.kind == Kind::exchange && target.presence == Presence::missing;
    if (exchange_is_missing || !bindings.is_complete(queue.vhost)) continue;

    const std::set<Key> keys = dead_letter_keys(graph, deliveries.router(), route);
    std::vector<std::string> lost;
    for (const Key& key : keys) {
      if (!deliveries.may_arrive(route.to, key)) lost.push_back(in_quotes(key.text));
    }
    if (lost.empty()) continue;
    // Any queue can also be sent messages by its name.
    const bool all_lost =
        lost.size() == keys.size() && (route.routing_key || !deliveries.may_arrive(route.to, {queue.name}));
    if (all_lost != total) continue;
    const std::string problem = target.presence == Presence::missing ? "which does not exist"
                                : graph.outgoing(route.to).empty() && !target.ref.name.empty()
                                    ? "which has no bindings"
                                    : "from which no queue gets " + short_list(lost);
    findings.push_back(finding_at(
        graph, route.from, fmt::format("dead-letters to {}, {}", phrase(target.ref, queue.vhost), problem)));
  }
  return findings;
}

/// A depth-first search through the exchanges and queues that pass a dead letter on at once.
class LoopSearch {
 public:
  explicit LoopSearch(const Graph& graph)
      : graph_(&graph), router_(graph), reported_(graph.vertices().size()) {}

  Findings run() && {
    for (const Connection& route : graph_->connections()) {
      if (route.kind != ConnectionKind::dead_letter) continue;
      for (const Key& key : dead_letter_keys(*graph_, router_, route)) {
        if (!reported_[route.from]) search_from({nullptr, route.from, Certainty::certain, {key.text}});
      }
    }
    return std::move(findings_);
  }

 private:
  struct Frame {
    Step arrival;
    std::vector<Step> pending;
  };
  static constexpr std::size_t off_the_stack = static_cast<std::size_t>(-1);

  void search_from(const Step& start) {
    enter(start);
    while (!stack_.empty()) {
      Frame& top = stack_.back();
      if (top.pending.empty()) {
        depths_[{top.arrival.to, top.arrival.key}] = off_the_stack;
        stack_.pop_back();
        continue;
      }
      const Step step = std::move(top.pending.back());
      top.pending.pop_back();
      enter(step);
    }
  }

  void enter(Step step) {
    const Vertex& vertex = graph_->vertices()[step.to];
    if (vertex.ref.kind != Kind::exchange) {
      const Connection* route = dead_letter_connection(*graph_, step.to);
      if (route == nullptr) return;
      if (route->routing_key) step.key = {*route->routing_key};
    }
    if (delays(*graph_, vertex)) return;
    step.key = router_.position(step.to, step.key).second;
    const auto [depth, is_new] = depths_.try_emplace({step.to, step.key}, stack_.size());
    if (!is_new) {
      if (depth->second != off_the_stack) report(depth->second, step);
      return;
    }
    std::vector<Step> steps = router_.steps(step.to, step.key);
    std::erase_if(steps, [](const Step& next) {
      return next.certainty == Certainty::unknown ||
             (next.connection != nullptr && next.connection->link != nullptr);
    });
    stack_.push_back({std::move(step), std::move(steps)});
  }

  /// Reports the loop that `closing` makes with the stack from `depth` up, unless its last queue is in one.
  void report(std::size_t depth, const Step& closing) {
    const auto is_queue = [&](const Step* step) { return graph_->vertices()[step->to].queue != nullptr; };
    std::size_t last = stack_.size();
    while (last > depth && !is_queue(&stack_[last - 1].arrival)) --last;
    if (last == depth || reported_[stack_[last - 1].arrival.to]) return;

    std::vector<const Step*> loop;
    for (std::size_t i = depth + 1; i < stack_.size(); ++i) loop.push_back(&stack_[i].arrival);
    loop.push_back(&closing);
    const auto by_first_queue = [&](const Step* a, const Step* b) {
      return std::tuple(reported_[a->to] || !is_queue(a), a->to) <
             std::tuple(reported_[b->to] || !is_queue(b), b->to);
    };
    std::rotate(loop.begin(), std::min_element(loop.begin(), loop.end(), by_first_queue) + 1, loop.end());

    Finding finding = finding_at(*graph_, loop.back()->to, "gets its own dead letters back without a delay");
    finding.path = path_lines(*graph_, loop.back()->to, loop);
    for (const Step* step : loop) {
      if (!is_queue(step)) continue;
      reported_[step->to] = true;
      finding.vertices.push_back(step->to);
    }
    findings_.push_back(std::move(finding));
  }

  const Graph* graph_;
  Router router_;
  std::vector<bool> reported_;
  std::map<Position, std::size_t> depths_;
  std::vector<Frame> stack_;
  Findings findings_;
};

/// Marks the queues to which exchanges take messages that start at these positions.
std::vector<bool> queues_reached(const Graph& graph, Router& router, std::set<Position> seen) {
  std::vector<bool> reached(graph.vertices().size());
  std::vector<Position> pending(seen.begin(), seen.end());
  while (!pending.empty()) {
    const auto [vertex, key] = std::move(pending.back());
    pending.pop_back();
    reached[vertex] = true;
    if (graph.vertices()[vertex].ref.kind != Kind::exchange) continue;
    for (const Step& step : router.steps(vertex, key)) {
      // With `Key::any` standing for every key that is kept, each exchange is searched once.
      const Position next{step.to, key.is_pattern ? key : step.key};
      if (step.connection != nullptr && seen.insert(next).second) pending.push_back(next);
    }
  }
  return reached;
}

}  // namespace

Findings lost_dead_letters(const Graph& graph) { return find_losses(graph, true); }

Findings partly_lost_dead_letters(const Graph& graph) { return find_losses(graph, false); }

Findings dead_letter_loops(const Graph& graph) { return LoopSearch(graph).run(); }

std::vector<bool> waiting_rooms(const Graph& graph) {
  Router router(graph);
  std::set<Position> rejected;
  std::set<Position> expired;
  for (const Connection& connection : graph.connections()) {
    if (connection.kind != ConnectionKind::dead_letter && connection.kind != ConnectionKind::alternate)
      continue;
    (delays(graph, graph.vertices()[connection.from]) ? expired : rejected)
        .insert(router.position(connection.to,
                                connection.routing_key ? Key{*connection.routing_key} : Key::any()));
  }
  std::vector<bool> waiting = queues_reached(graph, router, std::move(rejected));
  const std::vector<bool> gets_expired = queues_reached(graph, router, std::move(expired));
  // Applications also park and delay messages themselves, which only the queue's name shows.
  const Pattern parking_name(
      "(?i)(?<![a-z])(dlq|dead|dead.?letter(s|ed)?|parking(.?lot)?|parked|poison|quarantined?|errors?|failed|"
      "skipped)"
      "(?![a-z])");
  const Pattern retry_name("(?i)retry|delay|wait");
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    const Vertex& vertex = graph.vertices()[i];
    if (vertex.queue == nullptr || waiting[i]) continue;
    // A queue that gets expired messages and dead-letters again is the working end of a retry loop.
    waiting[i] = dead_letter_connection(graph, i) != nullptr
                     ? delays(graph, vertex) || retry_name.matches(vertex.ref.name)
                     : gets_expired[i] || parking_name.matches(vertex.ref.name);
  }
  return waiting;
}

}  // namespace rabbitmq_graph
