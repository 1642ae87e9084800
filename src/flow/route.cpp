#include "rabbitmq_graph/flow/route.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/flow/binding_knowledge.hpp"
#include "rabbitmq_graph/flow/headers.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/flow/walk.hpp"
#include "rabbitmq_graph/model/routing_key.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::size_t max_key_bytes = 255;
constexpr std::size_t nearest_count = 3;

/// Things that every vhost has are told apart by where they are in use.
Ref only_start(const std::vector<Ref>& all, const std::vector<Ref>& in_use) {
  const auto& starts = in_use.empty() ? all : in_use;
  if (starts.size() == 1 || (in_use.empty() && is_builtin_exchange(all.front().name))) return starts.front();
  std::vector<std::string> vhosts;
  vhosts.reserve(starts.size());
  for (const Ref& start : starts) vhosts.push_back(in_quotes(start.vhost));
  throw Error("{} is in {} ({}); choose one with --vhost", phrase(starts.front(), starts.front().vhost),
              count_of(starts.size(), "vhost"), join(vhosts, ", "));
}

Ref find_default_exchange(const Topology& topology, const std::string& key) {
  std::vector<Ref> all;
  std::vector<Ref> in_use;
  for (const std::string& vhost : topology.vhosts) {
    all.push_back({Kind::exchange, vhost, ""});
    if (topology.find_queue(vhost, key) != nullptr) in_use.push_back(all.back());
  }
  return all.empty() ? Ref{Kind::exchange, "/", ""} : only_start(all, in_use);
}

Ref find_start(const Graph& graph, const std::string& name) {
  std::vector<Ref> all;
  std::vector<Ref> in_use;
  std::vector<std::string> names;
  bool is_queue = false;
  for (std::size_t i = 0; i < graph.vertices().size(); ++i) {
    const auto& [kind, vhost, own_name] = graph.vertices()[i].ref;
    if (graph.vertices()[i].presence == Presence::missing) continue;
    is_queue |= kind == Kind::queue && own_name == name;
    if (kind != Kind::exchange && kind != Kind::topic && kind != Kind::module) continue;
    names.push_back(own_name);
    if (own_name != name) continue;
    all.push_back(graph.vertices()[i].ref);
    if (is_builtin_exchange(name) && !graph.outgoing(i).empty()) in_use.push_back(all.back());
  }
  if (!all.empty()) return only_start(all, in_use);
  for (const std::string& vhost : graph.topology().vhosts) {
    if (!graph.topology().knows(Aspect::exchanges, vhost)) return {Kind::exchange, vhost, name};
  }
  if (is_queue) {
    throw Error(R"("{0}" is a queue; to send to it through the default exchange: route "" "{0}")", name);
  }
  throw Error(R"(there is no exchange "{}"{})", name, did_you_mean(name, names));
}

/// Where no binding tells its exchange, all that can be said is which of them would match on a topic
/// exchange.
Steps steps_of_any_exchange(Flow& flow, const Ref& start, const Key& key) {
  const auto unknown = flow.graph().find({Kind::exchange, start.vhost, ""});
  return unknown ? flow.forward({*unknown, key}) : Steps{};
}

/// Depth first, and with every repeat, as the report lists them.
void add_hops(Flow& flow, const Steps& first, Journey& journey) {
  std::map<Position, Certainty> surest;
  if (journey.start_vertex)
    surest[{*journey.start_vertex, {journey.message.routing_key}}] = Certainty::certain;
  std::vector<Hop> pending;
  const auto push = [&](const Steps& steps, std::optional<std::size_t> from, const Hop& before) {
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
      Hop& hop = pending.emplace_back(Hop{*step, from, before.depth + 1});
      // Only a module gives the one message a set of keys, and which of them is not known.
      if (step->certainty == Certainty::some_keys) hop.step.certainty = Certainty::unknown;
      hop.overall = std::max(before.overall, hop.step.certainty);
    }
  };

  push(first, journey.start_vertex, Hop{.depth = 0});
  while (!pending.empty()) {
    Hop hop = std::move(pending.back());
    pending.pop_back();
    const auto [seen, is_new] = surest.try_emplace(hop.step.to, hop.overall);
    hop.again = !is_new && seen->second <= hop.overall;
    if (!hop.again) seen->second = hop.overall;
    if (!hop.again && !sends_own_messages(flow.graph().vertices()[hop.step.to.vertex]))
      push(flow.forward(hop.step.to), hop.step.to.vertex, hop);
    journey.hops.push_back(std::move(hop));
  }
}

/// Those who are known to send this very key, here or to an exchange that passes it on to here.
std::vector<std::size_t> known_senders(Flow& flow, const Journey& journey) {
  const std::string& key = journey.message.routing_key;
  // What is sent through the default exchange is recorded as sent to its queue.
  const auto start = journey.start_vertex ? journey.start_vertex
                                          : flow.graph().find({Kind::queue, journey.start.vhost, key});
  if (!start) return {};
  const auto stop_at_first = [](const Connection& connection, const Key&) {
    return connection.kind == ConnectionKind::publishes ? EntrySearch::Choice::stop
                                                        : EntrySearch::Choice::ignore;
  };
  EntrySearch search(flow, journey.start_vertex ? EntrySearch::Chooser(up_to_publishers) : stop_at_first);
  std::set<std::size_t> senders;
  for (const Entry& entry : search.behind({*start, {key}})) {
    if (entry.connection != nullptr && keys_arriving(*entry.connection) != Key::any())
      senders.insert(entry.vertex);
  }
  return {senders.begin(), senders.end()};
}

/// The characters to change in a key so that a topic pattern takes it.
std::size_t topic_distance(std::string_view pattern, std::string_view key) {
  const auto words = topic_words(key);
  std::vector<std::size_t> row(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) row[i + 1] = row[i] + words[i].size() + 1;
  for (const std::string_view part : topic_words(pattern)) {
    const std::vector<std::size_t> above = row;
    const std::size_t to_add = part == "#" ? 0 : part.size() + 1;
    row[0] += to_add;
    for (std::size_t i = 0; i < words.size(); ++i) {
      const std::size_t to_drop = part == "#" ? 0 : words[i].size() + 1;
      const std::size_t to_change = part == "#" || part == "*" ? 0 : edit_distance(part, words[i]);
      row[i + 1] = std::min({above[i + 1] + to_add, row[i] + to_drop, above[i] + to_change});
    }
  }
  return row.back();
}

std::vector<const Connection*> nearest_bindings(const Graph& graph, const std::set<std::size_t>& visited,
                                                const Journey& journey) {
  std::set<const Connection*> taken;
  for (const Hop& hop : journey.hops) taken.insert(hop.step.connection);
  const std::string& key = journey.message.routing_key;
  std::vector<std::pair<std::size_t, const Connection*>> ranked;
  for (const std::size_t vertex : visited) {
    const std::string_view type = routing_type(graph.vertices()[vertex]);
    for (const std::size_t index : graph.outgoing(vertex)) {
      const Connection& connection = graph.connections()[index];
      if (type.empty() || connection.binding == nullptr || taken.contains(&connection)) continue;
      const Binding& binding = *connection.binding;
      ranked.emplace_back(type == "headers" ? unmet_headers(binding.arguments, journey.message.headers)
                          : type == "topic" ? topic_distance(binding.routing_key, key)
                                            : edit_distance(binding.routing_key, key),
                          &connection);
    }
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<const Connection*> nearest;
  for (std::size_t i = 0; i < std::min(ranked.size(), nearest_count); ++i)
    nearest.push_back(ranked[i].second);
  return nearest;
}

std::string no_such_queue(const Topology& topology, const Journey& journey) {
  std::vector<std::string> names;
  for (const Queue& queue : topology.queues) {
    if (queue.vhost == journey.start.vhost) names.push_back(queue.name);
  }
  const std::string& key = journey.message.routing_key;
  return "No queue is named " + in_quotes(key) + did_you_mean(key, names);
}

void judge(const Graph& graph, Journey& journey) {
  const Topology& topology = graph.topology();
  std::set<std::size_t> visited;
  if (journey.start_vertex) visited.insert(*journey.start_vertex);
  for (const Hop& hop : journey.hops) visited.insert(hop.step.to.vertex);
  const auto any_visited = [&](auto test) {
    return std::any_of(visited.begin(), visited.end(),
                       [&](std::size_t i) { return test(graph.vertices()[i]); });
  };
  const bool all_seen =
      BindingKnowledge(topology).is_complete(journey.start.vhost) &&
      !any_visited([](const Vertex& vertex) { return vertex.presence == Presence::unknown; });
  if (journey.start.kind == Kind::exchange && !all_seen) {
    journey.notes.emplace_back(
        "The source does not show every binding, so the message may go elsewhere too.");
  }
  journey.unroutable = all_seen && !any_visited(is_destination);
  if (!journey.unroutable) return;
  journey.nearest = nearest_bindings(graph, visited, journey);
  if (!journey.start_vertex) journey.notes.push_back(no_such_queue(topology, journey));
  if (!topology.knows(Aspect::exclusive_queues, journey.start.vhost)) {
    journey.notes.emplace_back("The source does not show exclusive queues.");
  }
}

}  // namespace

Journey trace_route(const Graph& graph, const Message& message) {
  if (message.routing_key.size() > max_key_bytes) {
    throw Error("a routing key is at most {} bytes; this one has {}", max_key_bytes,
                message.routing_key.size());
  }
  const bool is_default = message.exchange.empty() || message.exchange == "amq.default";
  Journey journey{message, is_default ? find_default_exchange(graph.topology(), message.routing_key)
                                      : find_start(graph, message.exchange)};
  if (!is_default) journey.start_vertex = graph.find(journey.start);

  Flow flow(graph, {.headers = message.headers, .dead_letters = false});
  const Key key{message.routing_key};
  if (journey.start_vertex) {
    add_hops(flow, flow.forward({*journey.start_vertex, key}), journey);
    const Exchange* exchange = graph.vertices()[*journey.start_vertex].exchange;
    if (exchange != nullptr && exchange->internal) {
      journey.notes.emplace_back("The exchange is internal: a broker refuses a client that publishes to it.");
    }
  } else if (is_default) {
    add_hops(flow, flow.through_default_exchange(journey.start.vhost, key), journey);
  } else {
    add_hops(flow, steps_of_any_exchange(flow, journey.start, key), journey);
    journey.notes.emplace_back(
        "The source names no exchanges. These bindings would match on a topic exchange.");
  }
  journey.senders = known_senders(flow, journey);
  judge(graph, journey);
  return journey;
}

}  // namespace rabbitmq_graph
