#include "rabbitmq_graph/flow/router.hpp"

#include <algorithm>

#include "rabbitmq_graph/flow/headers.hpp"
#include "rabbitmq_graph/flow/reach.hpp"
#include "rabbitmq_graph/model/routing_key.hpp"

namespace rabbitmq_graph {
namespace {

bool picks_one_binding(std::string_view type) {
  return type == "x-consistent-hash" || type == "x-modulus-hash" || type == "x-random" ||
         type == "x-local-random";
}

/// Marks the vertices at which, or beyond which, a message's key may decide its way.
std::vector<bool> where_keys_matter(const Graph& graph) {
  std::vector<bool> matters(graph.vertices().size());
  for (std::size_t i = 0; i < matters.size(); ++i) {
    const Vertex& vertex = graph.vertices()[i];
    if (vertex.ref.kind != Kind::exchange || !picks_by_key(vertex)) continue;
    const auto asks_for_key = [&](std::size_t index) {
      const Connection& connection = graph.connections()[index];
      return connection.kind == ConnectionKind::shovel || keys_of(connection) != Key::any();
    };
    matters[i] = vertex.ref.name.empty() || std::ranges::any_of(graph.outgoing(i), asks_for_key);
  }
  mark_upstream(graph, matters, [](const Connection& connection) { return !stamps_key(connection); });
  return matters;
}

bool is_default_exchange(const Graph& graph, const Ref& ref) {
  return ref.kind == Kind::exchange && ref.name.empty() &&
         graph.topology().knows(Aspect::exchanges, ref.vhost);
}

/// A step that no binding decides. The topology does not hold the conditions of a federation link, a
/// forwarding rule or a selector, nor what a module does.
Step follow(const Connection& connection, const Key& key) {
  const bool sure = connection.kind == ConnectionKind::dead_letter ||
                    connection.kind == ConnectionKind::shovel || connection.kind == ConnectionKind::mirror ||
                    (connection.kind == ConnectionKind::consumes && connection.label.empty());
  return {&connection, connection.to, sure ? Certainty::certain : Certainty::unknown,
          connection.routing_key ? Key{*connection.routing_key} : key};
}

}  // namespace

Router::Router(const Graph& graph, std::optional<Arguments> headers)
    : graph_(&graph), headers_(std::move(headers)) {
  if (headers_) copied_keys_ = copied_keys(*headers_);
}

std::vector<Step> Router::steps(std::size_t vertex, const Key& key) {
  const Vertex& here = graph_->vertices()[vertex];
  if (here.presence == Presence::missing || here.ref.kind == Kind::application) return {};
  if (is_default_exchange(*graph_, here.ref)) return through_default_exchange(here.ref.vhost, key);
  if (here.ref.kind == Kind::exchange) return leave_exchange(vertex, key);
  std::vector<Step> result;
  for (const std::size_t index : graph_->outgoing(vertex)) {
    result.push_back(follow(graph_->connections()[index], key));
  }
  return result;
}

bool Router::is_bound_for(std::size_t exchange, const Key& key) {
  const Index& index = index_of(exchange);
  const auto delivers = [&](std::size_t number) {
    const Connection& connection = graph_->connections()[number];
    return connection.binding != nullptr && is_destination(graph_->vertices()[connection.to]) &&
           pass(connection, connection.binding->routing_key, connection.binding->arguments, key);
  };
  return std::ranges::any_of(index.others, delivers) || index.by_key.any_candidate(key, delivers);
}

std::vector<Step> Router::through_default_exchange(const std::string& vhost, const Key& key) {
  std::vector<Step> result;
  const auto add = [&](const std::string& name) {
    if (const auto queue = graph_->find({Kind::queue, vhost, name})) {
      result.push_back({nullptr, *queue, Certainty::certain, key});
    }
  };
  if (key.is_pattern) {
    for (const std::size_t queue : queue_names_in(vhost).candidates({&key, 1})) {
      const std::string& name = graph_->vertices()[queue].ref.name;
      if (topic_matches(key.text, name)) result.push_back({nullptr, queue, Certainty::unknown, {name}});
    }
  } else {
    add(key.text);
  }
  for (const std::string& copy : copied_keys_) add(copy);
  return result;
}

const KeyIndex& Router::queue_names_in(const std::string& vhost) {
  if (queue_names_.empty()) {
    for (std::size_t i = 0; i < graph_->vertices().size(); ++i) {
      if (const Queue* queue = graph_->vertices()[i].queue) queue_names_[queue->vhost].add(i, {queue->name});
    }
  }
  return queue_names_[vhost];
}

const Router::Index& Router::index_of(std::size_t exchange) {
  const auto [entry, is_new] = indexes_.try_emplace(exchange);
  Index& index = entry->second;
  if (!is_new) return index;
  const std::string_view type = routing_type(graph_->vertices()[exchange]);
  for (const std::size_t number : graph_->outgoing(exchange)) {
    const Connection& connection = graph_->connections()[number];
    if (connection.binding != nullptr && (type == "direct" || type == "topic")) {
      index.by_key.add(number, keys_of(connection));
    } else {
      index.others.push_back(number);
    }
  }
  return index;
}

Position Router::position(std::size_t vertex, const Key& key) {
  const bool is_exchange = graph_->vertices()[vertex].ref.kind == Kind::exchange;
  if (key_matters_.empty()) key_matters_ = where_keys_matter(*graph_);
  return {vertex, is_exchange && !key_matters_[vertex] ? Key::any() : key};
}

std::vector<std::size_t> Router::candidates(std::size_t exchange, const Key& key) {
  const Index& index = index_of(exchange);
  std::vector<Key> keys{key};
  for (const std::string& copy : copied_keys_) keys.push_back({copy});
  std::vector<std::size_t> result;
  std::ranges::merge(index.others, index.by_key.candidates(keys), std::back_inserter(result));
  return result;
}

std::optional<Step> Router::pass(const Connection& connection, const std::string& bound_key,
                                 const Arguments& arguments, const Key& key) const {
  const std::string_view type = routing_type(graph_->vertices()[connection.from]);
  const auto step = [&](Certainty certainty) { return Step{&connection, connection.to, certainty, key}; };
  if (type == "fanout") return step(Certainty::certain);
  if (type == "headers") {
    const auto matches = headers_ ? headers_match(arguments, *headers_) : std::nullopt;
    if (!matches) return step(Certainty::unknown);
    return *matches ? std::optional(step(Certainty::certain)) : std::nullopt;
  }
  if (type != "direct" && type != "topic") {
    return step(picks_one_binding(type) ? Certainty::one_of : Certainty::unknown);
  }
  const Key bound = bound_keys(key_use(type), bound_key);
  const auto takes_copy = [&](const std::string& copy) { return overlap(bound, Key{copy}); };
  if (!overlap(bound, key) && std::none_of(copied_keys_.begin(), copied_keys_.end(), takes_copy)) return {};
  if (!key.is_pattern || bound == key || bound == Key::any()) return step(Certainty::certain);
  // Of two patterns either covers what passes both.
  return Step{&connection, connection.to, Certainty::unknown,
              !bound.is_pattern || key == Key::any() ? bound : key};
}

std::vector<Step> Router::leave_exchange(std::size_t exchange, const Key& key) {
  std::vector<Step> result;
  const Connection* alternate = nullptr;
  bool surely_taken = false;
  for (const std::size_t index : candidates(exchange, key)) {
    const Connection& connection = graph_->connections()[index];
    std::optional<Step> step;
    if (connection.kind == ConnectionKind::alternate) {
      alternate = &connection;
    } else if (connection.binding != nullptr) {
      step = pass(connection, connection.binding->routing_key, connection.binding->arguments, key);
    } else if (connection.kind == ConnectionKind::shovel) {
      // A shovel reads an exchange through a queue that it binds with this key.
      const auto bound = connection.link->settings.find("src-exchange-key");
      step = pass(connection, bound == connection.link->settings.end() ? "" : bound->second.text, {}, key);
      if (step && connection.routing_key) step->key = {*connection.routing_key};
    } else {
      step = follow(connection, key);
    }
    if (!step) continue;
    // A broker has no binding to a missing destination, although a file may.
    surely_taken |=
        step->certainty != Certainty::unknown && graph_->vertices()[step->to].presence != Presence::missing;
    result.push_back(std::move(*step));
  }
  if (alternate != nullptr && !surely_taken) {
    const auto is_unknown = [](const Step& step) { return step.certainty == Certainty::unknown; };
    const bool perhaps_taken = std::any_of(result.begin(), result.end(), is_unknown);
    result.push_back(
        {alternate, alternate->to, perhaps_taken ? Certainty::unknown : Certainty::certain, key});
  }
  return result;
}

}  // namespace rabbitmq_graph
