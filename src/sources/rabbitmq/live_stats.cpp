#include "sources/rabbitmq/live_stats.hpp"

namespace rabbitmq_graph {
namespace {

template <typename Number>
std::optional<Number> number_of(const Json& value) {
  return value.is_number() ? std::optional(value.get<Number>()) : std::nullopt;
}

std::optional<double> rate_of(const Json& row, std::string_view counter) {
  return number_of<double>(member(member(member(row, "message_stats"), counter), "rate"));
}

Ref ref_of(Kind kind, const Json& row) { return {kind, text_of(row, "vhost"), text_of(row, "name")}; }

void request_publishers(ManagementApi& api, const Ref& exchange, LiveClients& clients) {
  const std::string name = exchange.name.empty() ? "amq.default" : percent_encode(exchange.name);
  const auto add = [&clients, exchange](const Document& reply) {
    const Json details = parse_json(reply);
    for (const auto& row : member(details, "incoming")) clients.add_publisher(exchange, row);
  };
  api.enqueue("exchanges/" + percent_encode(exchange.vhost) + "/" + name, add, [](long) {});
}

}  // namespace

void request_stats(ManagementApi& api, const std::string& scope, bool detailed_rates, Topology& topology,
                   LiveClients& clients) {
  api.list("queues" + scope + "?enable_queue_totals=true&columns=vhost,name,messages,consumers,message_stats",
           [&topology](const Json& row) {
             topology.stats[ref_of(Kind::queue, row)] = {number_of<std::int64_t>(member(row, "messages")),
                                                         number_of<std::int64_t>(member(row, "consumers")),
                                                         rate_of(row, "publish_details"),
                                                         rate_of(row, "deliver_get_details")};
           });
  api.list("exchanges" + scope + "?columns=vhost,name,message_stats",
           [&api, &topology, &clients, detailed_rates](const Json& row) {
             const Ref exchange = ref_of(Kind::exchange, row);
             topology.stats[exchange] = {.rate_in = rate_of(row, "publish_in_details"),
                                         .rate_out = rate_of(row, "publish_out_details")};
             if (detailed_rates && member(member(row, "message_stats"), "publish_in") > 0)
               request_publishers(api, exchange, clients);
           });
}

}  // namespace rabbitmq_graph
