#include <algorithm>
#include <optional>

#include "diff/comparison.hpp"
#include "rabbitmq_graph/flow/binding_knowledge.hpp"

namespace rabbitmq_graph {
namespace {

/// A side with what only the other one could see. A definitions file lists no clients and a live broker no
/// publishers, and that is not their going away.
class CompletedSide {
 public:
  explicit CompletedSide(const Side& side) : side_(side) {
    borrow(&Topology::publishers, [&](const Publisher&) { return !side.knows_publishers; });
    borrow(&Topology::consumers,
           [&](const Consumer& each) { return !side.topology.knows(Aspect::consumers, each.source.vhost); });
    borrow(&Topology::links, [&](const Link& each) { return !side.would_show(each); });
    borrow(&Topology::components,
           [&](const Component& each) { return side.topology.find_component(each.ref) == nullptr; });
    if (!topology_) return;
    topology_->normalise();
    graph_.emplace(*topology_);
  }

  const Graph& graph() const { return graph_ ? *graph_ : side_.graph; }

 private:
  template <typename Row, typename Test>
  void borrow(std::vector<Row> Topology::*list, Test is_unseen) {
    for (const Row& row : side_.other_topology.*list) {
      if (!is_unseen(row)) continue;
      if (!topology_) topology_ = side_.topology;
      ((*topology_).*list).push_back(row);
    }
  }

  const Side& side_;
  std::optional<Topology> topology_;  ///< Two sides of one kind have nothing to borrow, and need no copy.
  std::optional<Graph> graph_;
};

bool is_asked_about(const Side& side, const Ref& ref) {
  const auto vertex = side.graph.find(ref);
  return vertex && side.selection.chosen[*vertex];
}

}  // namespace

std::vector<Affected> affected_by(const Side& before, const Side& after) {
  const BindingKnowledge bindings(after.topology);
  const auto counts = [&](const ServiceMap& map, const Delivery& delivery) {
    const Vertex& source = map.graph->vertices()[delivery.source];
    // Where the new side does not show the way, nobody is known to be hurt.
    if (!bindings.is_complete(source.ref.vhost) ||
        !before.topology.knows(Aspect::exchanges, source.ref.vhost) ||
        (is_short_lived(source) && !after.topology.knows(Aspect::exclusive_queues, source.ref.vhost)))
      return false;
    return std::ranges::any_of(std::array{delivery.source, delivery.reader, map.sender_of(delivery),
                                          map.sends[delivery.send].entry.vertex},
                               [&](std::size_t party) {
                                 return is_asked_about(before, map.ref_of(party)) ||
                                        is_asked_about(after, map.ref_of(party));
                               });
  };
  const CompletedSide today(before);
  const CompletedSide changed(after);
  return affected_of(impact_of_change(map_services(today.graph(), Entries::apart), changed.graph(), counts));
}

}  // namespace rabbitmq_graph
