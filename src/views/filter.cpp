#include "rabbitmq_graph/views/filter.hpp"

#include <algorithm>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/flow/reach.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

std::vector<std::size_t> focused_vertices(const Graph& graph, const Filter& filter) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < graph.vertices().size(); ++i) {
    if (filter.focuses_on(graph.vertices()[i].ref)) found.push_back(i);
  }
  return found;
}

/// Applications and the like have no vhost, and names of their own: they go with the objects that they touch.
std::vector<bool> with_attached(const Graph& graph, std::vector<bool> kept) {
  const auto outside = [&](std::size_t vertex) { return is_outside(graph.vertices()[vertex]); };
  for (const auto& connection : graph.connections()) {
    if (outside(connection.from) == outside(connection.to)) continue;
    const auto [client, object] = outside(connection.from) ? std::pair(connection.from, connection.to)
                                                           : std::pair(connection.to, connection.from);
    if (kept[object]) kept[client] = true;
  }
  return kept;
}

template <typename Test>
std::vector<bool> vertices_where(const Graph& graph, Test test) {
  std::vector<bool> kept;
  for (const auto& vertex : graph.vertices()) kept.push_back(test(vertex.ref));
  return kept;
}

/// The objects of those vhosts, what touches them, and the systems and APIs behind that.
std::vector<bool> in_vhosts(const Graph& graph, const std::vector<std::string>& vhosts) {
  auto kept = with_attached(graph, vertices_where(graph, [&](const Ref& ref) {
                              return std::ranges::count(vhosts, ref.vhost) > 0;
                            }));
  const auto outside = [&](std::size_t vertex) { return is_outside(graph.vertices()[vertex]); };
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < kept.size(); ++i) {
    if (kept[i] && outside(i)) open.push_back(i);
  }
  while (!open.empty()) {
    const std::size_t vertex = open.back();
    open.pop_back();
    for (const auto indexes : {graph.incoming(vertex), graph.outgoing(vertex)}) {
      for (const std::size_t index : indexes) {
        const Connection& connection = graph.connections()[index];
        const std::size_t other = connection.from == vertex ? connection.to : connection.from;
        if (kept[other] || !outside(other)) continue;
        kept[other] = true;
        open.push_back(other);
      }
    }
  }
  return kept;
}

std::vector<bool> around_focus(const Graph& graph, const Filter& filter) {
  std::vector<bool> kept(graph.vertices().size());
  auto starts = focused_vertices(graph, filter);
  std::erase_if(starts, [&](std::size_t vertex) {
    const std::string& vhost = graph.vertices()[vertex].ref.vhost;
    return !vhost.empty() && !filter.vhosts.empty() && std::ranges::count(filter.vhosts, vhost) == 0;
  });
  for (const Direction direction : {Direction::upstream, Direction::downstream}) {
    if (filter.looks(direction)) mark_reachable(graph, starts, direction, filter.depth, kept);
  }
  return kept;
}

/// Drops an application whose every connection is hidden, unless it was asked for.
void drop_stranded(const Graph& graph, const Filter& filter, std::vector<bool>& kept) {
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const Ref& ref = graph.vertices()[i].ref;
    if (!kept[i] || lives_in_vhost(ref.kind) || filter.focuses_on(ref) ||
        any_matches(filter.include, ref.name))
      continue;
    const auto in = graph.incoming(i);
    const auto out = graph.outgoing(i);
    kept[i] =
        (in.empty() && out.empty()) ||
        std::ranges::any_of(in, [&](std::size_t index) { return kept[graph.connections()[index].from]; }) ||
        std::ranges::any_of(out, [&](std::size_t index) { return kept[graph.connections()[index].to]; });
  }
}

}  // namespace

bool Filter::focuses_on(const Ref& ref) const {
  return std::ranges::any_of(focus, [&](const std::string& text) { return names_node(text, ref); });
}

bool any_matches(const std::vector<Pattern>& patterns, std::string_view name) {
  return std::ranges::any_of(patterns, [&](const Pattern& pattern) { return pattern.matches(name); });
}

std::vector<bool> select_vertices(const Graph& graph, const std::vector<Filter>& filters) {
  std::vector<bool> kept(graph.vertices().size(), true);
  const auto narrow = [&](const std::vector<bool>& allowed) {
    for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = kept[i] && allowed[i];
  };
  for (const auto& filter : filters) {
    if (filter.keeps_all()) continue;
    if (!filter.vhosts.empty()) narrow(in_vhosts(graph, filter.vhosts));
    if (!filter.focus.empty()) narrow(around_focus(graph, filter));
    if (!filter.include.empty()) {
      narrow(with_attached(graph, vertices_where(graph, [&](const Ref& ref) {
                             return any_matches(filter.include, ref.name);
                           })));
    }
    narrow(vertices_where(graph, [&](const Ref& ref) { return !any_matches(filter.exclude, ref.name); }));
    drop_stranded(graph, filter, kept);
  }
  return kept;
}

void fail_unknown_focus(const std::string& focus, const std::vector<std::string>& known) {
  throw Error("--focus: nothing is named \"{}\"{}", focus, did_you_mean(without_kind(focus), known));
}

void require_matches(const Filter& filter, const std::vector<const Graph*>& graphs) {
  for (const std::string& focus : filter.focus) {
    std::vector<std::string> known;
    bool found = false;
    for (const Graph* graph : graphs) {
      for (const auto& vertex : graph->vertices()) {
        known.push_back(vertex.ref.name);
        found = found || names_node(focus, vertex.ref);
      }
    }
    if (!found) fail_unknown_focus(focus, known);
  }
  const auto has_included = [&](const Graph* graph) {
    return std::ranges::any_of(graph->vertices(), [&](const Vertex& vertex) {
      return any_matches(filter.include, vertex.ref.name);
    });
  };
  if (!filter.include.empty() && std::ranges::none_of(graphs, has_included))
    throw Error("--include matches no exchange, queue or application, so nothing would be judged");
}

}  // namespace rabbitmq_graph
