#include "rabbitmq_graph/flow/passages.hpp"

#include <algorithm>
#include <map>

#include "rabbitmq_graph/flow/flow.hpp"

namespace rabbitmq_graph {
namespace {

using Certainties = std::map<const Connection*, Certainty>;

/// How sure each connection is for the keys that it takes. One that nothing passes is left out.
Certainties certainties_of(Flow& flow) {
  Certainties certainties;
  for (std::size_t vertex = 0; vertex < flow.graph().vertices().size(); ++vertex) {
    for (const Step& step : flow.forward({vertex, Key::any()})) certainties[step.connection] = step.certainty;
  }
  return certainties;
}

/// Asks the flow which keys the alternate exchange loses to the bindings beside it.
void add_rivals(Passage& alternate, Flow& flow, const Certainties& certainties) {
  const Graph& graph = flow.graph();
  for (const std::size_t index : graph.outgoing(alternate.from)) {
    const Connection& rival = graph.connections()[index];
    const auto certainty = certainties.find(&rival);
    if (&rival != alternate.connection && certainty != certainties.end() &&
        certainty->second != Certainty::unknown && graph.vertices()[rival.to].presence != Presence::missing)
      alternate.unless.push_back(rival.takes);
  }
  if (alternate.unless.empty()) return;
  const auto is_alternate = [&](const Step& step) { return step.connection == alternate.connection; };
  alternate.headers_overrule =
      std::ranges::any_of(flow.forward({alternate.from, alternate.unless.front()}), is_alternate);
}

}  // namespace

std::vector<Passage> passages_of(const Graph& graph) {
  Flow with_any_headers(graph, {.through_missing = true});
  Flow without_headers(graph, {.headers = Arguments{}, .through_missing = true});
  const Certainties open = certainties_of(with_any_headers);
  const Certainties bare = certainties_of(without_headers);

  std::vector<Passage> passages;
  for (const Connection& connection : graph.connections()) {
    Passage& passage = passages.emplace_back(
        Passage{connection.from, connection.to, &connection, connection.takes, connection.gives});
    const auto certainty = bare.find(&connection);
    passage.needs_headers = certainty == bare.end() && open.contains(&connection);
    passage.doubtful = certainty != bare.end() && certainty->second > Certainty::some_keys;
    if (connection.kind == ConnectionKind::alternate) add_rivals(passage, with_any_headers, open);
    if (!open.contains(&connection)) passage.unless = {Key::any()};
  }
  for (std::size_t vertex = 0; vertex < graph.vertices().size(); ++vertex) {
    if (!graph.vertices()[vertex].ref.name.empty()) continue;
    for (const Step& step : with_any_headers.forward({vertex, Key::any()})) {
      if (step.connection == nullptr) passages.push_back({vertex, step.to.vertex, nullptr, step.to.key});
    }
  }
  return passages;
}

}  // namespace rabbitmq_graph
