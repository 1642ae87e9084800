#include <algorithm>

#include "rabbitmq_graph/model/routing_key.hpp"
#include "rabbitmq_graph/views/view.hpp"

namespace rabbitmq_graph {
namespace {

bool follows_key_convention(const Binding& binding) {
  const KeyParts parts = split_routing_key(binding.routing_key);
  return !parts.from_app.empty() && !parts.actions.empty();
}

}  // namespace

View choose_view(const Topology& topology) {
  if (topology.origin == Origin::gem) return View::apps;
  std::size_t consumed = 0;
  std::size_t named = 0;
  const Ref* last_consumed = nullptr;
  const Ref* last_named = nullptr;
  for (const auto& consumer : topology.consumers) {
    const auto count_once = [&](const Ref*& last, std::size_t& count) {
      if (last == nullptr || *last != consumer.source) ++count;
      last = &consumer.source;
    };
    count_once(last_consumed, consumed);
    if (consumer.application.named_by == Naming::tag) count_once(last_named, named);
  }
  if (consumed == 0 || named * 2 < consumed) return View::flow;
  std::size_t bound = 0;
  std::size_t conventional = 0;
  for (const auto& binding : topology.bindings) {
    if (binding.destination_kind != Kind::queue) continue;
    ++bound;
    if (follows_key_convention(binding)) ++conventional;
  }
  return conventional * 2 > bound ? View::apps : View::flow;
}

}  // namespace rabbitmq_graph
