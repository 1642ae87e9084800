#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "rabbitmq_graph/flow/services.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/views/impact_view.hpp"
#include "rabbitmq_graph/views/view.hpp"
#include "views/route_filter.hpp"

namespace rabbitmq_graph {
namespace {

/// More keys than this on one line would crowd the picture. The tables and JSON have them all.
constexpr std::size_t most_keys_shown = 3;

/// Whether a delivery looks like the answer to a request: it goes to a queue that is its reader's alone, or
/// that says so.
bool looks_like_reply(const ServiceMap& map, const Delivery& delivery) {
  static const Pattern reply_name("(?i)(?<![a-z])(repl(y|ies)|responses?|callbacks?)(?![a-z])");
  const Vertex& queue = map.graph->vertices()[delivery.source];
  const Vertex& entry = map.graph->vertices()[map.sends[delivery.send].entry.vertex];
  return (is_short_lived(queue) && (&entry == &queue || is_temporary(entry))) ||
         reply_name.matches(queue.ref.name);
}

class ServicesBuilder {
 public:
  explicit ServicesBuilder(const ServiceMap& map)
      : map_(map), graph_(*map.graph), nodes_(graph_.vertices().size() + map.guessed.size()) {
    diagram_.view = View::services;
    diagram_.notes = unseen_notes(graph_.topology());
  }

  std::size_t node_for(std::size_t party) {
    if (nodes_[party]) return *nodes_[party];
    diagram_.nodes.push_back(map_.is_vertex(party)
                                 ? known_node(party)
                                 : guessed_node(map_.guessed[party - graph_.vertices().size()]));
    return nodes_[party].emplace(diagram_.nodes.size() - 1);
  }

  Route& add_route(const Delivery& delivery) {
    const Send& send = map_.sends[delivery.send];
    const Ref& entry = map_.ref_of(send.entry.vertex);
    const Ref& source = map_.ref_of(delivery.source);
    const std::size_t from = node_for(send.sender);
    return diagram_.routes.emplace_back(Route{.from = from,
                                              .to = node_for(delivery.reader),
                                              .queue = source.kind == Kind::exchange ? "" : source.name,
                                              .exchange = entry.kind == Kind::exchange ? entry.name : "",
                                              .routing_key = delivery.label,
                                              .vhost = source.vhost,
                                              .label = delivery.label,
                                              .evidence = delivery.reader_is_permitted
                                                              ? std::max(send.evidence, Evidence::permitted)
                                                              : send.evidence,
                                              .certain = delivery.certain});
  }

  /// Every service, also one that is not known to talk to any, and every delivery but the replies.
  void add_all() {
    for (std::size_t i = 0; i < graph_.vertices().size(); ++i) {
      if (is_outside(graph_.vertices()[i])) node_for(i);
    }
    using Pair = std::pair<std::size_t, std::size_t>;
    const auto pair_of = [&](const Delivery& each) { return Pair{map_.sender_of(each), each.reader}; };
    std::set<Pair> answered;
    std::vector<const Delivery*> drawn;
    for (const Delivery& delivery : map_.deliveries) {
      const Pair back{delivery.reader, map_.sender_of(delivery)};
      const auto requests = map_.sent_by(back.first, back.second);
      const auto is_request = [&](const Delivery& each) { return !looks_like_reply(map_, each); };
      const bool answers = back.first != back.second && !requests.empty() &&
                           looks_like_reply(map_, delivery) && std::ranges::any_of(requests, is_request);
      if (answers) {
        answered.insert(back);
      } else {
        drawn.push_back(&delivery);
      }
    }
    for (const Delivery* delivery : drawn)
      add_route(*delivery).is_answered = answered.contains(pair_of(*delivery));

    for (const Connection& way : graph_.connections()) {
      if (is_outside(graph_.vertices()[way.from]) && is_outside(graph_.vertices()[way.to]))
        diagram_.edges.push_back({.from = node_for(way.from),
                                  .to = node_for(way.to),
                                  .kind = way.kind,
                                  .label = way.label,
                                  .evidence = Evidence::declared});
    }
  }

  Diagram& diagram() { return diagram_; }

 private:
  Node known_node(std::size_t vertex) const {
    Node node = node_of(graph_, vertex);
    if (!map_.is_placeholder(vertex)) return node;
    const bool is_sender = !map_.sent_by(vertex).empty();
    const bool is_unread = !is_sender && graph_.knows_consumers(vertex);
    node.status = is_unread ? Status::absent : Status::unknown;
    node.captions = {is_sender ? "senders unknown" : is_unread ? "no reader" : "readers unknown"};
    node.unbound = false;
    return node;
  }

  static Node guessed_node(const GuessedParty& party) {
    return {.id = node_id(party.ref),
            .ref = party.ref,
            .status = Status::guessed,
            .captions = {party.evidence == Evidence::key ? "guessed from keys" : "guessed from its account"}};
  }

  const ServiceMap& map_;
  const Graph& graph_;
  Diagram diagram_;
  std::vector<std::optional<std::size_t>> nodes_;  ///< By party.
};

/// One line for all the routes of a pair. It looks like the best of them, and a key that is less sure has a
/// `?`.
Edge line_of(const std::vector<Route*>& routes, bool starts_at_exchange) {
  const Route& best = **std::ranges::min_element(
      routes, {}, [](const Route* route) { return std::pair(route->evidence, !route->certain); });
  std::map<std::string, bool> keys;  // Whether each is as sure as the line looks.
  bool is_answered = false;
  for (const Route* route : routes) {
    const bool by_exchange = route->label.empty() && !route->exchange.empty() && !starts_at_exchange;
    const std::string key = by_exchange ? "via " + route->exchange : route->label;
    if (!key.empty())
      keys[key] |= route->certain && route->evidence <= std::max(best.evidence, Evidence::declared);
    is_answered = is_answered || route->is_answered;
  }
  std::vector<std::string> words;
  for (auto key = keys.begin(); key != keys.end() && words.size() < most_keys_shown; ++key)
    words.push_back(key->first + (key->second ? "" : "?"));
  std::string label = join(words, ", ");
  if (keys.size() > words.size()) label += fmt::format(" +{} more", keys.size() - words.size());
  if (is_answered) label += label.empty() ? "with reply" : " (with reply)";
  if (best.evidence == Evidence::permitted) label.insert(0, label.empty() ? "may send" : "may send ");
  const bool all_alike =
      std::ranges::all_of(routes, [&](const Route* route) { return route->change == best.change; });
  return {.from = best.from,
          .to = best.to,
          .kind = ConnectionKind::sends,
          .label = std::move(label),
          .change = all_alike ? best.change : Change::changed,
          .evidence = best.evidence,
          .certain = best.certain};
}

void add_lines(Diagram& diagram) {
  std::map<std::pair<std::size_t, std::size_t>, std::vector<Route*>> pairs;
  for (Route& route : diagram.routes) pairs[{route.from, route.to}].push_back(&route);
  for (const auto& [ends, routes] : pairs) {
    for (Route* route : routes) route->first_edge = route->last_edge = diagram.edges.size();
    diagram.edges.push_back(line_of(routes, diagram.nodes[ends.first].ref.kind == Kind::exchange));
  }
}

}  // namespace

Diagram services_view(const Graph& graph, const std::vector<Filter>& filters) {
  const ServiceMap map = map_services(graph);
  ServicesBuilder builder(map);
  builder.add_all();
  Diagram& diagram = builder.diagram();
  for (const Filter& filter : filters) filter_routes(diagram, filter);
  add_lines(diagram);
  return std::move(diagram);
}

Diagram impact_view(const Impact& impact, const ImpactReport& report) {
  ServicesBuilder builder(impact.map);
  Diagram& diagram = builder.diagram();
  std::set<std::size_t> drawn;
  for (const Harm& harm : impact.harms) {
    const std::size_t hurt = builder.node_for(harm.party);
    Node& node = diagram.nodes[hurt];
    node.captions.emplace_back(harm.effect == Effect::unheard ? "is not heard"
                               : harm.direct                  ? "loses messages"
                                                              : "further downstream");
    node.focused = node.focused || harm.direct;
    for (const std::size_t number : harm.deliveries) {
      if (drawn.insert(number).second)
        builder.add_route(impact.map.deliveries[number]).change =
            harm.direct ? Change::removed : Change::none;
    }
  }
  add_lines(diagram);
  diagram.affected = report.affected;
  diagram.notes.insert(diagram.notes.begin(), report.headline);
  diagram.notes.insert(diagram.notes.end(), report.caveats.begin(), report.caveats.end());
  return std::move(diagram);
}

}  // namespace rabbitmq_graph
