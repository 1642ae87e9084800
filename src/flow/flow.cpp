#include "rabbitmq_graph/flow/flow.hpp"

#include <algorithm>

#include "rabbitmq_graph/flow/headers.hpp"
#include "rabbitmq_graph/flow/reach.hpp"

namespace rabbitmq_graph {
namespace {

/// So many connections are quicker to try than to index.
constexpr std::size_t few_connections = 16;

bool picks_one_binding(std::string_view type) {
  return type == "x-consistent-hash" || type == "x-modulus-hash" || type == "x-random" ||
         type == "x-local-random";
}

/// Whether an exchange holds the message back; nothing if that depends on headers that are not known.
std::optional<bool> holds_back(const Vertex& exchange, const std::optional<Arguments>& headers) {
  if (exchange.exchange == nullptr || exchange.exchange->type != "x-delayed-message") return false;
  if (!headers) return std::nullopt;
  const Value* delay = find_value(*headers, "x-delay");
  return delay != nullptr && std::strtoll(delay->text.c_str(), nullptr, 10) > 0;
}

}  // namespace

Flow::Flow(const Graph& graph, FlowOptions options) : graph_(&graph), options_(std::move(options)) {
  if (!options_.headers) return;
  for (std::string& key : copied_keys(*options_.headers)) copied_keys_.push_back({std::move(key)});
}

Steps Flow::forward(const Position& at) {
  if (stops_messages(at.vertex)) return {};
  if (is_default_exchange(at.vertex))
    return through_default_exchange(graph_->vertices()[at.vertex].ref.vhost, at.key);
  Steps steps;
  for (const std::size_t number : candidates(Direction::downstream, at.vertex, at.key)) {
    if (auto step = cross(graph_->connections()[number], at.key)) steps.push_back(std::move(*step));
  }
  return steps;
}

Steps Flow::backward(const Position& at) {
  Steps steps;
  for (const std::size_t number : candidates(Direction::upstream, at.vertex, at.key)) {
    const Connection& connection = graph_->connections()[number];
    const auto arriving = common_keys(at.key, keys_arriving(connection));
    if (!arriving || stops_messages(connection.from)) continue;
    // A connection that gives a new key hides the old one, which may have been any that it takes.
    Position before{connection.from, connection.gives ? connection.takes : *arriving};
    // The step forward has the last word, so the two cannot disagree.
    if (const auto step = cross(connection, before.key))
      steps.push_back({&connection, std::move(before), step->certainty});
  }
  const Ref& ref = graph_->vertices()[at.vertex].ref;
  if (ref.kind != Kind::queue || !overlap(at.key, {ref.name})) return steps;
  if (const auto exchange = graph_->find({Kind::exchange, ref.vhost, ""});
      exchange && is_default_exchange(*exchange))
    steps.push_back({nullptr, {*exchange, {ref.name}}});
  return steps;
}

Steps Flow::through_default_exchange(const std::string& vhost, const Key& key) {
  Steps steps;
  const auto add = [&](const std::string& name) {
    if (const auto queue = graph_->find({Kind::queue, vhost, name}))
      steps.push_back({nullptr, {*queue, key}});
  };
  for (const Key& copy : copied_keys_) add(copy.text);
  if (!key.is_pattern) {
    add(key.text);
    return steps;
  }
  if (queue_names_.empty()) {
    for (std::size_t i = 0; i < graph_->vertices().size(); ++i) {
      const Ref& ref = graph_->vertices()[i].ref;
      if (ref.kind == Kind::queue) queue_names_[ref.vhost].add(i, {ref.name});
    }
  }
  for (const std::size_t queue : queue_names_[vhost].candidates({&key, 1})) {
    const Key name{graph_->vertices()[queue].ref.name};
    if (overlap(key, name)) steps.push_back({nullptr, {queue, name}, Certainty::some_keys});
  }
  return steps;
}

Position Flow::essential(Position position) {
  if (key_matters_.empty()) {
    // A key matters where it is tested, and upstream of that as far as it is kept.
    key_matters_.resize(graph_->vertices().size());
    for (const Connection& connection : graph_->connections()) {
      if (connection.takes != Key::any()) key_matters_[connection.from] = true;
      if (is_default_exchange(connection.to)) key_matters_[connection.to] = true;
    }
    mark_upstream(*graph_, key_matters_, [](const Connection& connection) { return !connection.gives; });
  }
  if (!key_matters_[position.vertex]) position.key = Key::any();
  return position;
}

/// The connections at a vertex that may carry the key, in their order.
std::vector<std::size_t> Flow::candidates(Direction direction, std::size_t vertex, const Key& key) {
  const bool down = direction == Direction::downstream;
  const auto all = down ? graph_->outgoing(vertex) : graph_->incoming(vertex);
  const auto counts = [&](std::size_t number) {
    return options_.dead_letters || graph_->connections()[number].kind != ConnectionKind::dead_letter;
  };
  if (all.size() <= few_connections || key == Key::any()) {
    std::vector<std::size_t> numbers;
    std::ranges::copy_if(all, std::back_inserter(numbers), counts);
    return numbers;
  }

  const auto [index, is_new] = indexes_[down ? 1 : 0].try_emplace(vertex);
  for (std::size_t i = 0; is_new && i < all.size(); ++i) {
    const Connection& connection = graph_->connections()[all[i]];
    if (counts(all[i])) index->second.add(all[i], down ? connection.takes : keys_arriving(connection));
  }
  std::vector<Key> keys = copied_keys_;
  keys.push_back(key);
  return index->second.candidates(keys);
}

/// The step along one connection, if messages with the key can take it.
std::optional<Step> Flow::cross(const Connection& connection, const Key& key) {
  auto passing = common_keys(key, connection.takes);
  // A copy's key opens a binding, but the message keeps its own.
  const auto opens = [&](const Key& copy) { return overlap(copy, connection.takes); };
  if (!passing && std::ranges::any_of(copied_keys_, opens)) passing = key;
  if (!passing) return std::nullopt;

  auto certainty = connection.kind == ConnectionKind::alternate ? falls_to_alternate(connection.from, key)
                                                                : condition_of(connection);
  if (!certainty) return std::nullopt;
  if (key.is_pattern && !covers(connection.takes, key))
    certainty = std::max(*certainty, Certainty::some_keys);
  if (connection.gives) passing = connection.gives;
  return Step{&connection, {connection.to, std::move(*passing)}, *certainty};
}

/// How sure a message with a fitting key is to take the connection; nothing if it does not.
std::optional<Certainty> Flow::condition_of(const Connection& connection) const {
  const Vertex& from = graph_->vertices()[connection.from];
  const bool is_bound = connection.binding != nullptr ||
                        (connection.kind == ConnectionKind::shovel && from.ref.kind == Kind::exchange);
  if (!is_bound) {
    // The topology does not hold what federation asks for, a forwarding rule's or a consumer's selector, nor
    // what a program does with a message.
    const bool sure = connection.kind == ConnectionKind::dead_letter ||
                      connection.kind == ConnectionKind::shovel ||
                      connection.kind == ConnectionKind::mirror ||
                      (connection.kind == ConnectionKind::consumes &&
                       (connection.consumer == nullptr || connection.consumer->label.empty()));
    return sure && !is_outside(from) ? Certainty::certain : Certainty::unknown;
  }
  const std::string_view type = routing_type(from);
  if (type == "topic" || type == "direct" || type == "fanout") return Certainty::certain;
  if (type != "headers") return picks_one_binding(type) ? Certainty::one_of : Certainty::unknown;
  if (connection.binding == nullptr) return Certainty::certain;

  const auto matches = headers_match(connection.binding->arguments, options_.headers.value_or(Arguments{}));
  // A binding that takes a message without headers asks for none, and so takes every message.
  if (matches == true) return Certainty::certain;
  return matches == false && options_.headers ? std::nullopt : std::optional(Certainty::unknown);
}

/// An alternate exchange gets what none of the exchange's own bindings takes.
std::optional<Certainty> Flow::falls_to_alternate(std::size_t exchange, const Key& key) {
  // The plugin answers "no queue" for a message that it holds back, so the alternate gets a copy at once.
  const auto held = holds_back(graph_->vertices()[exchange], options_.headers);
  if (held == true) return Certainty::certain;

  Certainty certainty = Certainty::certain;
  for (const std::size_t number : candidates(Direction::downstream, exchange, key)) {
    const Connection& rival = graph_->connections()[number];
    // A broker has no binding to a missing destination, although a file may.
    if (rival.kind == ConnectionKind::alternate || graph_->vertices()[rival.to].presence == Presence::missing)
      continue;
    const auto step = cross(rival, key);
    if (!step) continue;
    if (step->certainty == Certainty::certain || step->certainty == Certainty::one_of)
      return held ? std::nullopt : std::optional(Certainty::unknown);
    certainty = std::max(certainty, step->certainty);
  }
  return certainty;
}

bool Flow::is_default_exchange(std::size_t vertex) const {
  // In the gem's snapshot the empty name stands for every exchange, and is not present.
  const Vertex& found = graph_->vertices()[vertex];
  return found.ref.kind == Kind::exchange && found.ref.name.empty() && found.presence == Presence::present;
}

bool Flow::stops_messages(std::size_t vertex) const {
  return graph_->vertices()[vertex].presence == Presence::missing && !options_.through_missing;
}

}  // namespace rabbitmq_graph
