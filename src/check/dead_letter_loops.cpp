#include <map>

#include "check/faults.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/flow/dead_letters.hpp"
#include "rabbitmq_graph/flow/flow.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/support/cycles.hpp"

namespace rabbitmq_graph {
namespace {

/// Thousands of keys that each reach thousands of queues would fill the memory.
constexpr std::size_t most_steps = 5'000'000;

/// Every way that dead letters take through the exchanges and queues that pass them on at once.
class LoopSearch {
 public:
  explicit LoopSearch(const Graph& graph) : graph_(&graph), flow_(graph) {}

  /// Each queue that is in a loop is in one of those reported.
  Findings run() && {
    for (const Connection& route : graph_->connections()) {
      if (route.kind != ConnectionKind::dead_letter) continue;
      for (const Key& key : dead_letter_keys(*graph_, route)) number_of(route.from, {key.text});
    }
    for (std::size_t done = 0; done < positions_.size();) add_steps_from(done++);

    const Cycles cycles(positions_.size(), std::move(arcs_));
    std::vector<bool> reported(graph_->vertices().size());
    Findings findings;
    for (const auto& [position, number] : numbers_) {
      if (!is_queue(position.vertex) || reported[position.vertex]) continue;
      const std::vector<std::size_t> loop = cycles.through(number);
      if (loop.empty()) continue;
      for (const std::size_t queue : findings.emplace_back(describe(loop)).vertices) reported[queue] = true;
    }
    return findings;
  }

 private:
  bool is_queue(std::size_t vertex) const { return graph_->vertices()[vertex].queue != nullptr; }

  /// Nothing where a message stays or waits.
  std::optional<std::size_t> number_of(std::size_t vertex, Key key) {
    if (graph_->vertices()[vertex].ref.kind != Kind::exchange) {
      const Connection* route = dead_letter_connection(*graph_, vertex);
      if (route == nullptr) return std::nullopt;
      if (route->gives) key = *route->gives;
    }
    if (delays(*graph_, graph_->vertices()[vertex])) return std::nullopt;
    const auto [entry, is_new] =
        numbers_.try_emplace(flow_.essential({vertex, std::move(key)}), positions_.size());
    if (is_new) positions_.push_back(&entry->first);
    return entry->second;
  }

  void add_steps_from(std::size_t number) {
    const Position& at = *positions_[number];
    if (ends_any_key_.contains(at.vertex)) return;
    const std::size_t arcs_before = arcs_.size();
    for (Step& step : flow_.forward(at)) {
      if (step.certainty > Certainty::one_of ||
          (step.connection != nullptr && step.connection->link != nullptr))
        continue;
      const auto next = number_of(step.to.vertex, std::move(step.to.key));
      if (!next) continue;
      arcs_.push_back({number, *next});
      moves_.emplace_back(step.connection, step.to.vertex);
    }
    // A fanout into thousands of parking queues need not be tried again for each key.
    if (arcs_.size() == arcs_before && routing_type(graph_->vertices()[at.vertex]) == "fanout")
      ends_any_key_.insert(at.vertex);
    if (arcs_.size() > most_steps) {
      throw Error(
          "dead letters fan out in more than {} steps, which is the limit for finding loops; look at {}",
          most_steps, phrase(graph_->vertices()[at.vertex].ref, ""));
    }
  }

  Finding describe(const std::vector<std::size_t>& loop) const {
    const std::size_t queue = moves_[loop.back()].second;
    Finding finding = finding_at(*graph_, queue, "gets its own dead letters back without a delay");
    std::vector<Step> steps;
    for (const std::size_t arc : loop) {
      steps.push_back({moves_[arc].first, {moves_[arc].second}});
      if (is_queue(steps.back().to.vertex)) finding.vertices.push_back(steps.back().to.vertex);
    }
    finding.path = path_lines(*graph_, queue, steps);
    return finding;
  }

  const Graph* graph_;
  Flow flow_;
  std::set<std::size_t> ends_any_key_;
  std::map<Position, std::size_t> numbers_;
  std::vector<const Position*> positions_;
  std::vector<Cycles::Arc> arcs_;
  std::vector<std::pair<const Connection*, std::size_t>> moves_;  ///< For each arc: how, and to which vertex.
};

}  // namespace

Findings dead_letter_loops(const Graph& graph) { return LoopSearch(graph).run(); }

}  // namespace rabbitmq_graph
