#include "rabbitmq_graph/model/link_parameters.hpp"

#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/url.hpp"

namespace rabbitmq_graph {
namespace {

/// RabbitMQ 4 writes `/queues/Q` and `/exchanges/X/KEY`, percent-encoded. RabbitMQ 3 has `/queue/Q`,
/// `/amq/queue/Q`, `/exchange/X/KEY`, `/topic/KEY` and a queue's bare name.
ShovelEnd end_at_address(const std::string& address) {
  static const Pattern form(R"((?s)^/(queues?|amq/queue|exchanges?|topic)/([^/]*)(/(.*))?$)");
  const auto parts = form.groups(address);
  if (!parts) return {address.starts_with('/') ? Kind::broker : Kind::queue, address};
  const std::string& family = (*parts)[1];
  std::string name = percent_decode((*parts)[2]);
  if (family == "topic") return {Kind::exchange, "amq.topic", std::move(name)};
  if (!family.starts_with("exchange")) return {Kind::queue, std::move(name)};
  return {Kind::exchange, std::move(name),
          (*parts)[3].empty() ? std::nullopt : std::optional(percent_decode((*parts)[4]))};
}

ShovelEnd end_of_shovel(const Arguments& settings, const std::string& side) {
  if (const Value* queue = find_value(settings, side + "-queue")) return {Kind::queue, queue->text};
  if (const Value* address = find_value(settings, side + "-address")) return end_at_address(address->text);
  ShovelEnd end;
  if (const Value* exchange = find_value(settings, side + "-exchange"))
    end = {Kind::exchange, exchange->text};
  if (const Value* key = find_value(settings, side + "-exchange-key")) end.key = key->text;
  return end;
}

}  // namespace

ShovelEnd shovel_source(const Arguments& settings) { return end_of_shovel(settings, "src"); }

ShovelEnd shovel_target(const Arguments& settings) {
  ShovelEnd end = end_of_shovel(settings, "dest");
  // A queue is reached through the default exchange, so its name becomes the key, and the other way round.
  if (end.kind == Kind::queue) end.key = end.name;
  if (end.kind == Kind::exchange && end.name.empty() && end.key) return {Kind::queue, *end.key, end.key};
  return end;
}

}  // namespace rabbitmq_graph
