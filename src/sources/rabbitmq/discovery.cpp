#include "sources/rabbitmq/discovery.hpp"

#include <algorithm>
#include <chrono>
#include <set>
#include <thread>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/model/merge.hpp"
#include "rabbitmq_graph/sources/rabbitmq/live_clients.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "sources/rabbitmq/live_stats.hpp"
#include "sources/rabbitmq/parameters.hpp"
#include "sources/rabbitmq/rows.hpp"

namespace rabbitmq_graph {
namespace {

/// The broker gathers consumers every five seconds.
constexpr std::chrono::milliseconds statistics_lag{5500};

/// One reading of the broker.
class Discovery {
 public:
  Discovery(ManagementApi& api, const SourceOptions& options) : api_(api), options_(options) {
    for (const auto& vhost : std::set(options.vhosts.begin(), options.vhosts.end()))
      scopes_.push_back("/" + percent_encode(vhost));
    if (scopes_.empty()) scopes_.emplace_back();
  }

  void fetch() {
    // The slowest list goes first, so that all else happens while the broker works on it.
    for (const auto& scope : scopes_) request_objects(scope);
    request_broker();
    request_connections();
    request_links();
    api_.wait();
    check_vhosts();
  }

  /// Whether a connection is too new for its consumers to be listed.
  bool lags() const {
    const auto unlisted = [&](const std::string& name) { return !clients_.has_connection(name); };
    return has_statistics_ && std::ranges::any_of(current_connections_, unlisted);
  }

  Topology finish(const ApplicationRules& rules) && {
    topology_.normalise();
    if (has_statistics_ && !sees_all_clients()) request_each_queue();
    if (options_.stats) {
      for (const auto& scope : scopes_) request_stats(api_, scope, detailed_rates_, topology_, clients_);
    }
    api_.wait();
    const bool lacks_connections = clients_.apply(topology_, rules);
    record_unseen(lacks_connections);
    topology_.normalise();
    return std::move(topology_);
  }

 private:
  bool has_tag(const char* tag) const { return tags_.contains(tag) || tags_.contains("administrator"); }
  bool sees_all_clients() const { return has_tag("monitoring"); }

  void get(const std::string& path, ManagementApi::Handler on_reply,
           const ManagementApi::Refusal& on_refusal = {}) {
    ++requested_;
    const auto counted = [this](auto handler) {
      return [this, handler = std::move(handler)](const auto& outcome) {
        handler(outcome);
        progress(fmt::format("Discovering {}: {} of {} requests, {}", api_.url().host, ++answered_,
                             requested_, count_of(topology_.queues.size(), "queue")));
      };
    };
    api_.enqueue(path, counted(std::move(on_reply)), on_refusal ? counted(on_refusal) : on_refusal);
  }

  void list(
      const std::string& path, std::function<void(const Json&)> on_row,
      const ManagementApi::Refusal& on_refusal = {}, std::function<void()> then = [] {}) {
    // An empty sort order spares the broker a quarter of its work on a long list, and we sort anyway.
    const std::string unsorted = path + (path.find('?') == std::string::npos ? "?sort=" : "&sort=");
    const auto read = [on_row = std::move(on_row), then = std::move(then)](const Document& reply) {
      const auto each = [&](std::string_view section, const Json& row) {
        if (section.empty()) on_row(row);
      };
      if (!for_each_row(reply, each).is_array())
        throw Error("{} is not RabbitMQ's management API: its reply is not a list; check the URL",
                    reply.name);
      then();
    };
    get(unsorted, read, on_refusal);
  }

  void request_objects(const std::string& scope) {
    // `check_vhosts` gives the better message for a vhost that is missing or closed to the account.
    const auto on_refusal =
        scope.empty() ? ManagementApi::Refusal() : [this, scope](long) { refused_scopes_.insert(scope); };
    const auto add_to = [this](const char* section) {
      return [this, section](const Json& row) { add_rabbitmq_row(topology_, section, row, "/"); };
    };
    list("bindings" + scope, add_to("bindings"), on_refusal);
    list(
        "queues" + scope +
            "?disable_stats=true&columns=vhost,name,type,durable,auto_delete,exclusive,arguments,policy,"
            "operator_policy,"
            "state,node",
        [this](const Json& row) {
          if (topology_.queues.emplace_back(read_queue(row, "/")).down)
            topology_.down_nodes.push_back(text_of(row, "node", "unknown"));
        },
        on_refusal, [this, scope] { request_consumers(scope); });
    list(
        "exchanges" + scope + "?disable_stats=true",
        [this](const Json& row) {
          open_vhosts_.insert(text_of(row, "vhost"));
          add_rabbitmq_row(topology_, "exchanges", row, "/");
        },
        on_refusal);
    list("policies" + scope, add_to("policies"), on_refusal);
    list("operator-policies" + scope, add_to("operator_policies"),
         [this](long) { topology_.unseen.push_back({Aspect::operator_policies}); });
    list(scope.empty() ? "permissions" : "vhosts" + scope + "/permissions", add_to("permissions"),
         [this](long) { sees_permissions_ = false; });
  }

  /// Follows the queues. Together they still take less than the bindings, which keep a processor to
  /// themselves.
  void request_consumers(const std::string& scope) {
    list(
        "consumers" + scope + "?columns=queue,consumer_tag,channel_details",
        [this](const Json& row) { clients_.add_consumer(row); }, [this](long) { has_statistics_ = false; });
  }

  void request_broker() {
    get(
        "whoami",
        [this](const Document& reply) {
          const Json account = parse_json(reply);
          for (const auto& tags : member(account, "tags")) {
            // Before 3.9 the tags were one string.
            const std::string text = tags.is_string() ? tags.get<std::string>() : "";
            for (const auto tag : split(text, ',')) tags_.emplace(trim(tag));
          }
        },
        [](long) {});
    list("vhosts?disable_stats=true", [this](const Json& row) {
      const std::string name = *listed_vhosts_.insert(required_text(row, "name")).first;
      if (!options_.vhosts.empty() && std::ranges::count(options_.vhosts, name) == 0) return;
      for (const auto& node : member(row, "cluster_state").items()) {
        if (node.value() != "running") topology_.down_nodes.push_back(node.key());
      }
    });
  }

  /// The overview adds up every queue's figures, so it is asked for only when something needs it.
  void request_overview() {
    if (std::exchange(overview_requested_, true)) return;
    get("overview?columns=rates_mode,listeners", [this](const Document& reply) {
      const Json overview = parse_json(reply);
      detailed_rates_ = member(overview, "rates_mode") == "detailed";
      std::set<std::string> ports;
      for (const auto& listener : member(overview, "listeners"))
        ports.insert(member(listener, "port").dump());
      if (!ports.empty()) topology_.link_parameters.own_ports = std::move(ports);
    });
  }

  void request_connections() {
    const auto ignore = [](long) {};
    list(
        "connections?columns=name,user,client_properties,container_id,client_id",
        [this](const Json& row) { clients_.add_connection(row); }, ignore);
    if (options_.stats) request_overview();
    if (options_.no_wait) return;
    list(
        "connections?disable_stats=true&columns=name,vhost",
        [this](const Json& row) {
          if (options_.vhosts.empty() || std::ranges::count(options_.vhosts, text_of(row, "vhost")) > 0)
            current_connections_.push_back(text_of(row, "name"));
        },
        ignore);
  }

  /// A shovel or an upstream of any vhost may reach into the chosen ones, so these requests are never
  /// narrowed.
  void request_links() {
    const auto ignore = [](long) {};
    const auto add_parameter = [this](const Json& row) {
      add_rabbitmq_row(topology_, "parameters", row, "/");
      if (member(row, "component") == "shovel" || member(row, "component") == "federation-upstream")
        request_overview();
    };
    list("parameters", add_parameter, [this, ignore](long) {
      sees_parameters_ = false;
      list(
          "federation-links",
          [this](const Json& row) {
            add_federation_status(topology_.link_parameters, row);
            request_overview();
          },
          ignore);
    });
    // Shovels of the broker's configuration file are listed only here.
    list(
        "shovels",
        [this](const Json& row) {
          add_shovel_status(topology_.link_parameters, row);
          request_overview();
        },
        ignore);
  }

  void check_vhosts() const {
    for (const auto& vhost : options_.vhosts) {
      if (!listed_vhosts_.contains(vhost))
        fail_unknown_vhost(vhost, {listed_vhosts_.begin(), listed_vhosts_.end()});
      if (refused_scopes_.contains("/" + percent_encode(vhost)))
        throw Error("the account may not read vhost \"{}\"; give it a permission there, even an empty one",
                    vhost);
    }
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
      };
      const auto on_refusal = [name = queue.name](long status) {
        if (status != 404)
          throw Error(
              "the details of queue \"{}\" were refused (HTTP {}); give the account the monitoring tag", name,
              status);
      };
      get(fmt::format("queues/{}/{}?columns=consumer_details", percent_encode(queue.vhost),
                      percent_encode(queue.name)),
          add, on_refusal);
    }
  }

  void record_unseen(bool lacks_connections) {
    auto& unseen = topology_.unseen;
    topology_.vhosts.insert(topology_.vhosts.end(), open_vhosts_.begin(), open_vhosts_.end());
    if (!has_statistics_) {
      unseen.push_back({Aspect::consumers, "",
                        "consumers are unknown: statistics are off (management.disable_stats or "
                        "management_agent.disable_metrics_collector)"});
    }
    if (lacks_connections && !sees_all_clients()) {
      unseen.push_back({Aspect::connections, "", "other accounts' connection names need the monitoring tag"});
    }
    if (!sees_parameters_) {
      unseen.push_back({Aspect::links, "",
                        sees_all_clients() ? "stopped shovels and federation links need the policymaker tag"
                                           : "shovels and federation upstreams need the policymaker tag"});
    }
    if (!sees_permissions_) unseen.push_back({Aspect::permissions});
    if (!sees_all_clients())
      unseen.push_back(
          {Aspect::vhosts, "", "any other vhost needs a permission there, or the administrator tag"});
    for (const auto& vhost : listed_vhosts_) {
      if (open_vhosts_.contains(vhost) || !options_.vhosts.empty()) continue;
      unseen.push_back({Aspect::vhosts, vhost,
                        "some vhosts are left out: each needs a permission there, or the administrator tag"});
    }
  }

  ManagementApi& api_;
  const SourceOptions& options_;
  std::vector<std::string> scopes_;  ///< `/VHOST` for each chosen one, or one empty string.
  Topology topology_{.origin = Origin::rabbitmq, .resolved = Resolved::policies};
  LiveClients clients_;
  std::set<std::string> tags_;
  std::set<std::string> listed_vhosts_;
  std::set<std::string>
      open_vhosts_;  ///< Each that the account may read shows at least its default exchange.
  std::set<std::string> refused_scopes_;
  std::vector<std::string> current_connections_;
  bool has_statistics_ = true;
  bool sees_parameters_ = true;
  bool sees_permissions_ = true;
  bool overview_requested_ = false;
  bool detailed_rates_ = false;
  std::size_t requested_ = 0;
  std::size_t answered_ = 0;
};

}  // namespace

Topology discover(ManagementApi& api, const SourceOptions& options, const ApplicationRules& rules) {
  progress("Discovering " + api.url().host);
  std::optional<Discovery> discovery(std::in_place, api, options);
  discovery->fetch();
  if (discovery->lags()) {
    progress("Waiting for the broker to list new consumers (--no-wait skips this)");
    std::this_thread::sleep_for(statistics_lag);
    discovery.emplace(api, options);
    discovery->fetch();
  }
  Topology topology = std::move(*discovery).finish(rules);
  progress("");
  return topology;
}

}  // namespace rabbitmq_graph
