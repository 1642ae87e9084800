#include "sources/rabbitmq/live_stats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "rabbitmq_graph/model/application_names.hpp"
#include "sources/rabbitmq/trend.hpp"

namespace rabbitmq_graph {
namespace {

/// A broker keeps a sample for every five seconds, unless it is told otherwise.
constexpr std::string_view last_minute =
    "?lengths_age=60&lengths_incr=5&msg_rates_age=60&msg_rates_incr=5&columns=vhost,name,messages_details,"
    "messages_unacknowledged_details,message_stats.ack_details,message_stats.deliver_details,"
    "message_stats.deliver_no_ack_details,message_stats.get_details,message_stats.get_no_ack_details";

/// Up to one queue in so many, asking each for its samples costs less than a list of everyone's.
constexpr std::size_t queues_for_one_request = 8;

template <typename Number>
std::optional<Number> number_of(const Json& value) {
  return value.is_number() && value >= 0 && value < 1e15 ? std::optional(value.get<Number>()) : std::nullopt;
}

std::optional<double> rate_of(const Json& row, std::string_view counter) {
  return number_of<double>(member(member(member(row, "message_stats"), counter), "rate"));
}

std::int64_t total_of(const Json& row, std::string_view counter) {
  return number_of<std::int64_t>(member(member(row, "message_stats"), counter)).value_or(0);
}

Ref ref_of(Kind kind, const Json& row) { return {kind, text_of(row, "vhost"), text_of(row, "name")}; }

Stats stats_of_queue(const Json& row) {
  return {.messages = number_of<std::int64_t>(member(row, "messages")),
          .unacknowledged = number_of<std::int64_t>(member(row, "messages_unacknowledged")),
          .consumers = number_of<std::int64_t>(member(row, "consumers")),
          .rate_in = rate_of(row, "publish_details"),
          .rate_out = rate_of(row, "deliver_get_details"),
          .published = total_of(row, "publish"),
          .delivered = total_of(row, "deliver") + total_of(row, "deliver_no_ack"),
          .fetched = total_of(row, "get_no_ack") + std::min(total_of(row, "get"), total_of(row, "ack"))};
}

/// Samples make a row many times larger, and matter only for the queues that have messages.
void request_trends(ManagementApi& api, const std::string& scope, const std::vector<Ref>& queues,
                    Topology& topology) {
  std::vector<Ref> filled;
  std::ranges::copy_if(queues, std::back_inserter(filled),
                       [&](const Ref& queue) { return topology.stats[queue].messages > 0; });
  const auto add = [&topology](const Json& row) {
    const auto stats = topology.stats.find(ref_of(Kind::queue, row));
    if (stats != topology.stats.end() && stats->second.messages > 0) stats->second.trend = read_trend(row);
  };
  if (filled.size() * queues_for_one_request > queues.size())
    return api.list(fmt::format("queues{}{}", scope, last_minute), add);
  for (const Ref& queue : filled) {
    api.enqueue(
        fmt::format("queues/{}/{}{}", percent_encode(queue.vhost), percent_encode(queue.name), last_minute),
        [add](const Document& reply) { add(parse_json(reply)); }, ManagementApi::ignore_refusal);
  }
}

void request_queue_stats(ManagementApi& api, const std::string& scope, Topology& topology) {
  const auto queues = std::make_shared<std::vector<Ref>>();
  api.list(
      "queues" + scope +
          "?enable_queue_totals=true&columns=vhost,name,messages,messages_unacknowledged,consumers,message_"
          "stats",
      [&topology, queues](const Json& row) {
        topology.stats[queues->emplace_back(ref_of(Kind::queue, row))] = stats_of_queue(row);
      },
      {}, [&api, &topology, scope, queues] { request_trends(api, scope, *queues, topology); });
}

void request_publishers(ManagementApi& api, const Ref& exchange, LiveClients& clients) {
  const std::string name = exchange.name.empty() ? "amq.default" : percent_encode(exchange.name);
  const auto add = [&clients, exchange](const Document& reply) {
    const Json details = parse_json(reply);
    for (const auto& row : member(details, "incoming")) clients.add_publisher(exchange, row);
  };
  api.enqueue("exchanges/" + percent_encode(exchange.vhost) + "/" + name, add, ManagementApi::ignore_refusal);
}

void request_exchange_stats(ManagementApi& api, const std::string& scope, bool detailed_rates,
                            Topology& topology, LiveClients& clients) {
  api.list("exchanges" + scope + "?columns=vhost,name,message_stats",
           [&api, &topology, &clients, detailed_rates](const Json& row) {
             const Ref exchange = ref_of(Kind::exchange, row);
             const Stats& stats = topology.stats[exchange] = {.rate_in = rate_of(row, "publish_in_details"),
                                                              .rate_out = rate_of(row, "publish_out_details"),
                                                              .published = total_of(row, "publish_in")};
             if (detailed_rates && stats.published > 0) request_publishers(api, exchange, clients);
           });
}

void request_observation(ManagementApi& api, Observation& observation) {
  const auto add_node = [&uptime = observation.uptime_seconds](const Json& row) {
    if (const auto milliseconds = number_of<std::int64_t>(member(row, "uptime")))
      uptime = std::min(*milliseconds / 1000, uptime.value_or(*milliseconds));
  };
  api.list("nodes?columns=uptime", add_node, ManagementApi::ignore_refusal);

  // The account that asks is in use too, although it has no connection.
  auto& accounts = observation.connected_accounts;
  accounts = std::set{stable_account(api.credentials().user)};
  const auto add_account = [&accounts](const Json& row) {
    if (accounts && member(row, "user").is_string()) accounts->insert(stable_account(text_of(row, "user")));
  };
  api.list("connections?disable_stats=true&columns=user", add_account,
           [&accounts](long) { accounts.reset(); });
}

}  // namespace

void request_stats(ManagementApi& api, const std::vector<std::string>& scopes, Topology& topology,
                   LiveClients& clients) {
  for (const std::string& scope : scopes) request_queue_stats(api, scope, topology);
  request_observation(api, topology.observation);
  const auto request_exchanges = [&api, &topology, &clients, scopes](const Json& overview) {
    const Json& mode = member(overview, "rates_mode");
    topology.observation.counts_messages = mode == "basic" || mode == "detailed";
    for (const std::string& scope : scopes)
      request_exchange_stats(api, scope, mode == "detailed", topology, clients);
  };
  api.enqueue(
      "overview?disable_stats=true", [=](const Document& reply) { request_exchanges(parse_json(reply)); },
      [=](long) { request_exchanges({}); });
}

void count_listed_consumers(Topology& topology) {
  for (const Consumer& consumer : topology.consumers) {
    const auto stats = topology.stats.find(consumer.source);
    if (stats != topology.stats.end() && stats->second.consumers == 0) stats->second.consumers = 1;
  }
}

}  // namespace rabbitmq_graph
