#include "layout/plain_words.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

namespace rabbitmq_graph {
namespace {

/// Leaves out each key that is the only one to its queue and is that queue's name.
void drop_repeated_names(Diagram& diagram, std::size_t exchange, const std::vector<Edge*>& bindings) {
  std::map<std::size_t, std::size_t> keys_to;
  for (const Edge* binding : bindings) ++keys_to[binding->to];
  const auto repeats_name = [&](const Edge* binding) {
    const Node& target = diagram.nodes[binding->to];
    return target.ref.kind == Kind::queue && target.label.empty() && binding->label == target.ref.name &&
           keys_to[binding->to] == 1;
  };
  const auto repeating = static_cast<std::size_t>(std::ranges::count_if(bindings, repeats_name));
  if (repeating == 0) return;
  diagram.nodes[exchange].captions.emplace_back(
      repeating == bindings.size() ? "key = queue name" : "key = queue name, or as shown");
  for (Edge* binding : bindings) {
    // A line without words now means the name, so a key that really is empty has to say so.
    binding->label = repeats_name(binding) ? "" : binding->label.empty() ? "(no key)" : binding->label;
  }
}

}  // namespace

Diagram in_plain_words(Diagram diagram) {
  std::map<std::size_t, std::vector<Edge*>> bindings_of;
  for (Edge& edge : diagram.edges) {
    const Node& from = diagram.nodes[edge.from];
    if (edge.kind == ConnectionKind::dead_letter && edge.label == from.ref.name) edge.label = own_name_key;
    if (edge.kind != ConnectionKind::binding || from.ref.kind != Kind::exchange || edge.count > 0) continue;
    // In a diff the key may be the very thing that changed.
    if (from.type == "fanout" && edge.change == Change::none) edge.label.clear();
    if (from.type != "fanout") bindings_of[edge.from].push_back(&edge);
  }
  for (const auto& [exchange, bindings] : bindings_of) drop_repeated_names(diagram, exchange, bindings);
  return diagram;
}

}  // namespace rabbitmq_graph
