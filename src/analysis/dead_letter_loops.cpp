#include <algorithm>
#include <map>

#include "rabbitmq_graph/analysis/dead_letters.hpp"
#include "rabbitmq_graph/analysis/faults.hpp"
#include "rabbitmq_graph/analysis/phrases.hpp"
#include "rabbitmq_graph/analysis/router.hpp"

namespace rabbitmq_graph {
namespace {

/// A depth-first search through the exchanges and queues that pass a dead letter on at once.
class LoopSearch {
 public:
  explicit LoopSearch(const Graph& graph)
      : graph_(&graph), router_(graph), reported_(graph.vertices().size()) {}

  Findings run() && {
    for (const Connection& route : graph_->connections()) {
      if (route.kind != ConnectionKind::dead_letter) continue;
      for (const Key& key : dead_letter_keys(*graph_, route)) {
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
    if (delays(*graph_, vertex) || stops_any_key_.contains(step.to)) return;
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
    if (steps.empty() && !picks_by_key(vertex)) stops_any_key_.insert(step.to);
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
  std::set<std::size_t> stops_any_key_;
  std::map<Position, std::size_t> depths_;
  std::vector<Frame> stack_;
  Findings findings_;
};

}  // namespace

Findings dead_letter_loops(const Graph& graph) { return LoopSearch(graph).run(); }

}  // namespace rabbitmq_graph
