#include "sources/rabbitmq/discovery.hpp"

#include <algorithm>
#include <set>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/sources/rabbitmq/live_clients.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "sources/rabbitmq/lavinmq.hpp"
#include "sources/rabbitmq/live_links.hpp"
#include "sources/rabbitmq/live_objects.hpp"
#include "sources/rabbitmq/live_stats.hpp"
#include "sources/rabbitmq/statistics_lag.hpp"

namespace rabbitmq_graph {
namespace {

/// One reading of the broker.
class Discovery {
 public:
  Discovery(ManagementApi& api, const SourceOptions& options)
      : api_(api), options_(options), objects_(api, options.vhosts, topology_), links_(api, topology_) {}

  void fetch() {
    // The slowest list goes first, so that all else happens while the broker works on it.
    objects_.request([this] { request_consumers(); });
    clients_.request_connections(api_);
    request_broker();
    links_.request();
    if (!options_.no_wait)
      request_open_connections(api_, [this](const Json& row) { add_open_connection(row); });
    api_.wait();
    objects_.require_access(has_tag("administrator"));
  }

  /// The connections that are too new for their consumers to be listed.
  std::set<std::string> unlisted_connections() const {
    std::set<std::string> unlisted;
    for (const std::string& socket_name : open_connections_) {
      if (has_statistics_ && !clients_.is_listed(socket_name)) unlisted.insert(socket_name);
    }
    return unlisted;
  }

  Topology finish(const ApplicationRules& rules) && {
    if (is_lavinmq_) translate_lavinmq(topology_);
    objects_.finish();
    clients_.request_amqp10_links(api_);
    if (has_statistics_ && !sees_all_clients()) request_each_queue();
    if (options_.stats) request_stats(api_, objects_.scopes(), topology_, clients_);
    api_.wait();
    const bool lacks_connections = clients_.add_to(topology_, rules);
    count_listed_consumers(topology_);
    record_unseen(lacks_connections);
    topology_.normalise();
    return std::move(topology_);
  }

 private:
  bool has_tag(const char* tag) const { return tags_.contains(tag) || tags_.contains("administrator"); }
  bool sees_all_clients() const { return has_tag("monitoring"); }

  void request_broker() {
    const auto read_tags = [this](const Document& reply) {
      const Json account = parse_json(reply);
      for (const auto& tags : member(account, "tags")) {
        // Before 3.9, and in LavinMQ, the tags are one string.
        const std::string text = tags.is_string() ? tags.get<std::string>() : "";
        for (const auto tag : split(text, ',')) tags_.emplace(trim(tag));
      }
    };
    api_.enqueue("whoami", read_tags, ManagementApi::ignore_refusal);
    const auto read_product = [this](const Document& reply) {
      const Json overview = parse_json(reply);
      is_lavinmq_ = overview.contains("lavinmq_version");
      topology_.broker_version = parse_broker_version(text_of(overview, "rabbitmq_version"));
    };
    // With statistics, the overview would add up every queue's figures.
    api_.enqueue("overview?disable_stats=true", read_product, ManagementApi::ignore_refusal);
  }

  /// Follows the queues. Together they take about as long as the bindings, which keep a processor to
  /// themselves.
  void request_consumers() {
    clients_.request_consumers(
        api_, [this](long) { has_statistics_ = false; },
        [this] {
          // By now a short connection has closed, and while the bindings are under way it costs no time to
          // ask.
          if (!unlisted_connections().empty()) request_still_open(api_, open_connections_);
        });
  }

  void add_open_connection(const Json& row) {
    if (options_.vhosts.empty() || std::ranges::count(options_.vhosts, text_of(row, "vhost")) > 0)
      open_connections_.insert(text_of(row, "name"));
  }

  /// A queue's own details list every account's consumers.
  void request_each_queue() {
    for (const auto& queue : topology_.queues) {
      if (queue.down) continue;
      if (queue.name == "." || queue.name == "..") {
        topology_.unseen.push_back({Aspect::consumers, queue.vhost,
                                    "some consumers are unknown: give the account the monitoring tag"});
        continue;
      }
      const auto add = [this](const Document& reply) {
        const Json details = parse_json(reply);
        for (const auto& row : member(details, "consumer_details")) clients_.add_consumer(row);
        progress(fmt::format("Discovering {}: the consumers of {} of {}", api_.url().host, ++queues_answered_,
                             count_of(topology_.queues.size(), "queue")));
      };
      const auto on_refusal = [name = queue.name](long status) {
        if (status != 404)
          throw Error(
              "the details of queue \"{}\" were refused (HTTP {}); give the account the monitoring tag", name,
              status);
      };
      api_.enqueue(fmt::format("queues/{}/{}?columns=consumer_details", percent_encode(queue.vhost),
                               percent_encode(queue.name)),
                   add, on_refusal);
    }
  }

  void record_unseen(bool lacks_connections) {
    auto& unseen = topology_.unseen;
    if (!has_statistics_) {
      unseen.push_back({Aspect::consumers, "",
                        "consumers are unknown: statistics are off (management.disable_stats or "
                        "management_agent.disable_metrics_collector)"});
    }
    if (lacks_connections && !sees_all_clients()) {
      unseen.push_back({Aspect::connections, "", "other accounts' connection names need the monitoring tag"});
    }
    if (!links_.sees_parameters()) {
      unseen.push_back({Aspect::links, "",
                        sees_all_clients() ? "stopped shovels and federation links need the policymaker tag"
                                           : "shovels and federation upstreams need the policymaker tag"});
    }
    if (!sees_all_clients())
      unseen.push_back(
          {Aspect::vhosts, "", "any other vhost needs a permission there, or the administrator tag"});
  }

  ManagementApi& api_;
  const SourceOptions& options_;
  Topology topology_{.origin = Origin::rabbitmq, .resolved = Resolved::policies};
  LiveObjects objects_;
  LiveLinks links_;
  LiveClients clients_;
  std::set<std::string> tags_;
  std::set<std::string> open_connections_;
  bool has_statistics_ = true;
  bool is_lavinmq_ = false;
  std::size_t queues_answered_ = 0;
};

}  // namespace

Topology discover(ManagementApi& api, const SourceOptions& options, const ApplicationRules& rules) {
  progress("Discovering " + api.url().host);
  std::optional<Discovery> discovery(std::in_place, api, options);
  discovery->fetch();
  if (await_connections(api, discovery->unlisted_connections())) discovery.emplace(api, options).fetch();
  Topology topology = std::move(*discovery).finish(rules);
  progress("");
  return topology;
}

}  // namespace rabbitmq_graph
