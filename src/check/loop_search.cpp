#include "check/loop_search.hpp"

#include <map>
#include <set>

#include "check/inspection.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/flow/dead_letters.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/support/cycles.hpp"

namespace rabbitmq_graph {
namespace {

/// Thousands of keys that each reach thousands of queues would fill the memory.
constexpr std::size_t most_arcs = 5'000'000;

/// Whether a shovel reads, on another broker, what the other shovel writes there.
bool picks_up(const Connection& reader, const Connection& writer, const Key& key) {
  const ShovelEnd source = shovel_source(reader.link->settings);
  const ShovelEnd target = shovel_target(writer.link->settings);
  return source.kind != Kind::broker && source.kind == target.kind && source.name == target.name &&
         (source.kind == Kind::queue || overlap(Key::topic(source.key.value_or("")), key));
}

/// The nodes of this search are positions. A message that is on a mover has a position too, past the
/// vertices, so that a cycle through that node is sure to have the mover in it. A pattern's own text serves
/// as its key.
class LoopSearch {
 public:
  LoopSearch(Flow& flow, ConnectionKind mover, const std::function<bool(std::size_t)>& passes)
      : graph_(flow.graph()), flow_(flow), mover_(mover), passes_(passes) {}

  std::vector<Loop> run() && {
    for (const Connection& connection : graph_.connections()) {
      if (connection.kind != mover_ || !passes_(connection.from)) continue;
      const bool from_queue = graph_.vertices()[connection.from].queue != nullptr;
      for (const Key& key :
           from_queue ? dead_letter_keys(graph_, connection) : std::set{keys_arriving(connection)})
        node_on(connection, {key.text});
    }
    for (std::size_t done = 0; done < positions_.size();) add_arcs_from(done++);
    const std::vector<bool> has_exit = nodes_with_exits();

    const Cycles cycles(positions_.size(), std::move(arcs_));
    std::set<const Connection*> reported;
    std::vector<Loop> loops;
    for (const auto& [position, number] : numbers_) {
      const Connection* mover = mover_at(position);
      if (mover == nullptr || reported.contains(mover)) continue;
      Loop loop{mover->from, {}, has_exit[number]};
      for (const std::size_t arc : cycles.through(number)) {
        if (moves_[arc].second == on_mover) continue;
        loop.steps.push_back({moves_[arc].first, {moves_[arc].second}});
        reported.insert(moves_[arc].first);
      }
      if (!loop.steps.empty()) loops.push_back(std::move(loop));
    }
    return loops;
  }

 private:
  static constexpr std::size_t on_mover = -1;

  std::size_t node_at(Position position) {
    const auto [entry, is_new] = numbers_.try_emplace(std::move(position), positions_.size());
    if (is_new) positions_.push_back(&entry->first);
    return entry->second;
  }

  std::size_t node_on(const Connection& mover, Key key) {
    const auto index = static_cast<std::size_t>(&mover - graph_.connections().data());
    return node_at({graph_.vertices().size() + index, std::move(key)});
  }

  const Connection* mover_at(const Position& at) const {
    return at.vertex < graph_.vertices().size() ? nullptr
                                                : &graph_.connections()[at.vertex - graph_.vertices().size()];
  }

  void add_arc(std::size_t from, std::size_t to, const Connection* connection, std::size_t vertex) {
    arcs_.push_back({from, to});
    moves_.emplace_back(connection, vertex);
  }

  void arrive(std::size_t from, const Connection* connection, Position to) {
    const std::size_t vertex = to.vertex;
    const bool goes_on = graph_.vertices()[vertex].ref.kind == Kind::exchange || has_mover(vertex);
    if (goes_on && passes_(vertex))
      return add_arc(from, node_at(flow_.essential(std::move(to))), connection, vertex);
    if (exits_.empty() || exits_.back() != from) exits_.push_back(from);
  }

  bool has_mover(std::size_t vertex) const {
    return graph_.vertices()[vertex].queue != nullptr && any_of_kind(graph_, graph_.outgoing(vertex), mover_);
  }

  void leave_mover(std::size_t number, const Connection& mover, const Key& key) {
    if (graph_.vertices()[mover.to].ref.kind != Kind::broker) return arrive(number, &mover, {mover.to, key});
    for (const std::size_t index : graph_.outgoing(mover.to)) {
      const Connection& back = graph_.connections()[index];
      if (back.kind == mover_ && picks_up(back, mover, key))
        add_arc(number, node_on(back, back.routing_key ? Key{*back.routing_key} : key), &mover, mover.to);
    }
  }

  void add_arcs_from(std::size_t number) {
    const Position& at = *positions_[number];
    if (const Connection* mover = mover_at(at)) return leave_mover(number, *mover, at.key);
    if (ends_any_key_.contains(at.vertex)) return exits_.push_back(number);
    const std::size_t arcs_before = arcs_.size();
    const Vertex& vertex = graph_.vertices()[at.vertex];
    for (Step& step : flow_.forward(at)) {
      const bool is_routing = step.connection == nullptr || step.connection->link == nullptr;
      if (is_of_kind(step, mover_) && step.certainty <= Certainty::one_of) {
        add_arc(number, node_on(*step.connection, std::move(step.to.key)), nullptr, on_mover);
      } else if (vertex.queue == nullptr && is_routing && step.certainty <= Certainty::one_of) {
        arrive(number, step.connection, std::move(step.to));
      } else if (vertex.queue == nullptr) {
        exits_.push_back(number);
      }
    }
    // A fanout into thousands of parking queues need not be tried again for each key.
    if (arcs_.size() == arcs_before && routing_type(vertex) == "fanout" &&
        !graph_.outgoing(at.vertex).empty())
      ends_any_key_.insert(at.vertex);
    if (arcs_.size() > most_arcs) {
      throw Error("messages fan out in more than {} steps, which is the limit for finding loops; look at {}",
                  most_arcs, phrase(vertex.ref, ""));
    }
  }

  std::vector<bool> nodes_with_exits() {
    const Adjacency arcs_into(positions_.size(), arcs_, &Cycles::Arc::to);
    std::vector<bool> marked(positions_.size());
    while (!exits_.empty()) {
      const std::size_t node = exits_.back();
      exits_.pop_back();
      if (marked[node]) continue;
      marked[node] = true;
      for (const std::size_t arc : arcs_into.of(node)) exits_.push_back(arcs_[arc].from);
    }
    return marked;
  }

  const Graph& graph_;
  Flow& flow_;
  ConnectionKind mover_;
  const std::function<bool(std::size_t)>& passes_;
  std::set<std::size_t> ends_any_key_;
  std::map<Position, std::size_t> numbers_;
  std::vector<const Position*> positions_;
  std::vector<Cycles::Arc> arcs_;
  std::vector<std::pair<const Connection*, std::size_t>> moves_;  ///< For each arc: how, and to which vertex.
  std::vector<std::size_t> exits_;
};

}  // namespace

std::vector<Loop> find_loops(Flow& flow, ConnectionKind mover,
                             const std::function<bool(std::size_t)>& passes) {
  return LoopSearch(flow, mover, passes).run();
}

}  // namespace rabbitmq_graph
