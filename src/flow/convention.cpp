#include "rabbitmq_graph/flow/convention.hpp"

#include <algorithm>
#include <set>

#include "rabbitmq_graph/model/routing_key.hpp"

namespace rabbitmq_graph {
namespace {

/// Fewer keys than this say too little about their first words.
constexpr std::size_t enough_bindings = 5;

/// The convention also has each consumer give its application's name as its tag.
bool tags_name_consumers(const Topology& topology) {
  std::set<Ref> consumed;
  std::set<Ref> named;
  for (const Consumer& consumer : topology.consumers) {
    consumed.insert(consumed.end(), consumer.source);
    if (consumer.application.named_by == Naming::tag) named.insert(named.end(), consumer.source);
  }
  return !consumed.empty() && named.size() * 2 >= consumed.size();
}

std::set<std::string_view> named_applications(const Topology& topology) {
  std::set<std::string_view> names;
  for (const Consumer& consumer : topology.consumers) names.insert(consumer.application.name);
  for (const Publisher& publisher : topology.publishers) names.insert(publisher.application.name);
  for (const Component& component : topology.components) {
    if (!lives_in_vhost(component.ref.kind)) names.insert(component.ref.name);
  }
  return names;
}

}  // namespace

bool follows_key_convention(const Topology& topology) {
  if (topology.origin == Origin::gem) return true;
  if (!tags_name_consumers(topology)) return false;

  std::size_t bound = 0;
  std::size_t conventional = 0;
  std::set<std::string> first_words;
  for (const Binding& binding : topology.bindings) {
    if (binding.destination_kind != Kind::queue) continue;
    ++bound;
    KeyParts parts = split_routing_key(binding.routing_key);
    if (parts.from_app.empty() || parts.actions.empty()) continue;
    ++conventional;
    first_words.insert(std::move(parts.from_app));
  }
  if (conventional * 2 <= bound) return false;
  if (conventional < enough_bindings) return true;

  // `order.eu.created` has the right shape too, but nothing else knows an application called `order`.
  const auto names = named_applications(topology);
  const auto known =
      std::ranges::count_if(first_words, [&](const std::string& word) { return names.contains(word); });
  return static_cast<std::size_t>(known) * 4 >= first_words.size();
}

}  // namespace rabbitmq_graph
