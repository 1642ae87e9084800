#include "rabbitmq_graph/views/diff_view.hpp"

#include <map>
#include <set>
#include <unordered_map>

#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/views/view.hpp"

namespace rabbitmq_graph {
namespace {

/// An unchanged node with more connections than this is drawn without them: they would bury the change.
constexpr std::size_t max_context = 6;

class DiffView {
 public:
  DiffView(const Compared& before, const Compared& after) : before_(&before), after_(&after) {}

  Diagram build(const Diff& diff) && {
    for (const Difference& difference : diff.differences) {
      if (difference.of == Difference::Of::object) mark_object(difference);
      if (difference.of == Difference::Of::policy || difference.of == Difference::Of::permission)
        diagram_.notes.push_back(difference.text);
    }
    for (const Difference& difference : diff.differences) mark_connections(difference);
    for (const auto& [vertex, always] : surrounded_) add_neighbours(vertex, always);
    count_hidden_connections();
    for (Node& node : diagram_.nodes) node.context = node.change == Change::none;
    for (const Difference& difference : diff.differences) {
      if (!difference.warning.empty()) diagram_.notes.push_back("WARNING: " + difference.warning + ".");
    }
    if (diff.differences.empty()) diagram_.notes.emplace_back("No differences.");
    if (!diff.uncompared.empty()) diagram_.notes.push_back(caveat_of(diff));
    diagram_.affected = diff.affected;
    return std::move(diagram_);
  }

 private:
  std::size_t add(Node node) {
    const auto [entry, is_new] = numbers_.try_emplace(node.id, diagram_.nodes.size());
    if (is_new) diagram_.nodes.push_back(std::move(node));
    return entry->second;
  }

  /// The node at one end of a changed connection, as it is now if it still exists.
  std::size_t add_end(const Graph& graph, std::size_t vertex, Change change) {
    const Ref& ref = graph.vertices()[vertex].ref;
    const auto now = &graph == &after_->graph ? vertex : after_->graph.find(ref);
    if (now) surrounded_.try_emplace(*now, false);
    Node node = now ? node_of(after_->graph, *now) : node_of(graph, vertex);
    // An application exists only through its connections.
    if (ref.kind == Kind::application && !(before_->graph.find(ref) && after_->graph.find(ref)))
      node.change = change;
    return add(std::move(node));
  }

  void mark_object(const Difference& difference) {
    const bool is_gone = difference.change == Change::removed;
    const std::size_t vertex = (is_gone ? difference.before : difference.after).vertices.front();
    Node node = node_of((is_gone ? before_ : after_)->graph, vertex);
    node.change = difference.change;
    node.captions.insert(node.captions.end(), difference.details.begin(), difference.details.end());
    if (const auto now = after_->graph.find(node.ref)) surrounded_[*now] = true;
    add(std::move(node));
  }

  void add_edge(const Graph& graph, std::size_t index, Change change) {
    const Connection& connection = graph.connections()[index];
    const std::size_t from = add_end(graph, connection.from, change);
    const std::size_t to = add_end(graph, connection.to, change);
    diagram_.edges.push_back(
        {.from = from, .to = to, .kind = connection.kind, .label = connection.label, .change = change});
  }

  static std::set<std::pair<Ref, Ref>> ends_of(const Graph& graph, const Place& place) {
    std::set<std::pair<Ref, Ref>> ends;
    for (const std::size_t index : place.connections) {
      const Connection& connection = graph.connections()[index];
      ends.emplace(graph.vertices()[connection.from].ref, graph.vertices()[connection.to].ref);
    }
    return ends;
  }

  /// A route that now ends elsewhere is one edge removed and one added.
  void mark_connections(const Difference& difference) {
    const bool stays = ends_of(before_->graph, difference.before) == ends_of(after_->graph, difference.after);
    if (!stays) {
      for (const std::size_t index : difference.before.connections)
        add_edge(before_->graph, index, Change::removed);
    }
    for (const std::size_t index : difference.after.connections) {
      add_edge(after_->graph, index, stays ? Change::changed : Change::added);
      drawn_.insert(index);
    }
  }

  void add_neighbours(std::size_t vertex, bool always) {
    const Graph& graph = after_->graph;
    const std::vector<bool>& hidden = after_->selection.hidden;
    if (!always && graph.incoming(vertex).size() + graph.outgoing(vertex).size() > max_context) return;
    for (const auto connections : {graph.incoming(vertex), graph.outgoing(vertex)}) {
      for (const std::size_t index : connections) {
        const Connection& connection = graph.connections()[index];
        if (hidden[connection.from] || hidden[connection.to] || !drawn_.insert(index).second) {
          continue;
        }
        const std::size_t from = add(node_of(graph, connection.from));
        diagram_.edges.push_back(
            {from, add(node_of(graph, connection.to)), connection.kind, connection.label});
      }
    }
  }

  /// Without this, a neighbour would seem to have no other connections.
  void count_hidden_connections() {
    const Graph& graph = after_->graph;
    for (Node& node : diagram_.nodes) {
      const auto vertex = graph.find(node.ref);
      if (!vertex) continue;
      std::size_t hidden = 0;
      for (const auto connections : {graph.incoming(*vertex), graph.outgoing(*vertex)}) {
        for (const std::size_t index : connections) hidden += drawn_.contains(index) ? 0 : 1;
      }
      if (hidden > 0) node.captions.push_back("+" + std::to_string(hidden) + " not shown");
    }
  }

  const Compared* before_;
  const Compared* after_;
  Diagram diagram_;
  std::unordered_map<std::string, std::size_t> numbers_;
  std::map<std::size_t, bool> surrounded_;  ///< Vertices of the new graph; true for one that changed itself.
  std::set<std::size_t> drawn_;             ///< Connections of the new graph.
};

}  // namespace

Diagram diff_view(const Compared& before, const Compared& after, const Diff& diff) {
  return DiffView(before, after).build(diff);
}

}  // namespace rabbitmq_graph
