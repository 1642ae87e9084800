#include <algorithm>
#include <memory>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/sources/rabbitmq/live_clients.hpp"
#include "rabbitmq_graph/sources/rabbitmq/management_api.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/tap/tap.hpp"
#include "tap/firehose.hpp"
#include "tap/recorder.hpp"
#include "tap/summary.hpp"
#include "tap/tracing.hpp"

namespace rabbitmq_graph {
namespace {

std::optional<Url> given_amqp_url(const TapOptions& options) {
  const auto text = options.amqp_url.empty() ? environment("RABBITMQ_URI") : options.amqp_url;
  if (!text) return std::nullopt;
  std::optional<Url> url = parse_url(*text);
  if (!url || (url->scheme != "amqp" && url->scheme != "amqps")) {
    throw Error(
        "{} must read amqp://user:password@host:5672/vhost, or amqps://...; percent-encode any @, / or # in "
        "the password",
        options.amqp_url.empty() ? "RABBITMQ_URI" : "--amqp-url");
  }
  if (url->host.empty()) url->host = "localhost";
  return url;
}

/// The API's host, at the port that its node listens on. A login that went over TLS is never sent in the
/// clear.
Url amqp_url_beside(ManagementApi& api) {
  const bool is_secure = api.url().scheme == "https";
  Url url{.scheme = is_secure ? "amqps" : "amqp", .host = api.url().host};
  const Json overview = api.get("overview");
  for (const Json& listener : member(overview, "listeners")) {
    if (text_of(listener, "protocol") == (is_secure ? "amqp/ssl" : "amqp") &&
        text_of(listener, "node") == text_of(overview, "node")) {
      url.port = std::to_string(integer_of(listener, "port"));
    }
  }
  return url;
}

std::string chosen_vhost(const TapOptions& options, const std::optional<Url>& url) {
  if (options.source.vhosts.size() > 1)
    throw Error("a tap watches one vhost; run one for each, with its own --store");
  if (!options.source.vhosts.empty()) return options.source.vhosts.front();
  return url ? vhost_in(*url) : "/";
}

/// Only the plain list has the client's properties, and it lags by seconds; the other is current.
ConnectionLister connection_lister(const SourceOptions& options) {
  return [api = std::make_shared<ManagementApi>(options)] {
    Connections connections;
    api->enqueue("connections?disable_stats=true&columns=name", [&](const Document& reply) {
      for_each_row(reply,
                   [&](std::string_view, Json& row) { connections.try_emplace(text_of(row, "name")); });
    });
    api->enqueue("connections?columns=name,user,client_properties", [&](const Document& reply) {
      for_each_row(reply, [&](std::string_view, Json& row) {
        connections[text_of(row, "name")] = client_of_connection(row);
      });
    });
    api->wait();
    return connections;
  };
}

class RabbitMqTap {
 public:
  explicit RabbitMqTap(const TapOptions& options)
      : options_(options),
        given_url_(given_amqp_url(options)),
        vhost_(chosen_vhost(options, given_url_)),
        api_(options.source),
        store_(options.store) {
    // The default API may well belong to another broker than the one that an AMQP URL names.
    if (!given_url_ || options.enable_tracing || !options.source.url.empty() ||
        environment("RABBITMQ_API_URI")) {
      tracing_.emplace(api_, store_);
    }
  }

  std::string run() {
    const bool was_on = tracing_ && tracing_->is_on(vhost_);
    if (tracing_ && !was_on && !options_.enable_tracing) refuse_without_tracing(tracing_->node());
    const Url url = given_url_ ? *given_url_ : amqp_url_beside(api_);
    AmqpConnection connection(
        url, vhost_, url.user ? Credentials{*url.user, url.password.value_or("")} : api_.credentials(),
        options_.source.transport);
    Firehose firehose(connection, options_.bodies, queue_test());
    if (!tracing_) {
      check_without_api(firehose);
    } else if (!has_queue(firehose.queue())) {
      throw Error("{} and {} are not the same broker; give --url and --amqp-url for one", api_.url().origin(),
                  url.origin());
    }

    catch_stop_signals();
    if (tracing_ && !was_on) tracing_->turn_on(vhost_);
    const std::vector<std::string> cluster =
        tracing_ ? tracing_->nodes_of(vhost_) : std::vector<std::string>();
    firehose.open();
    store_.begin_run(Origin::rabbitmq, url.origin(), vhost_);
    Recorder recorder(firehose, store_, tracing_ ? connection_lister(options_.source) : nullptr);
    notice(fmt::format(R"(recording vhost "{}" at {}; Ctrl-C stops)", vhost_, url.origin()));
    recorder.listen(options_.duration);
    if (tracing_) tracing_->restore();
    recorder.finish();

    if (!firehose.may_publish()) {
      notice(
          "cannot tell whether the broker dropped trace messages: that takes write permission on "
          "amq.default");
    }
    for (const TracedVhost& traced : store_.remembered()) {
      notice(fmt::format("an earlier tap may have left tracing on; give --url for that node, or run `{}`",
                         trace_command(traced, "off")));
    }
    return summarise_run(store_) + unseen_nodes(cluster, firehose);
  }

 private:
  [[noreturn]] void refuse_without_tracing(const std::string& node) const {
    throw Error(R"(tracing is off for the vhost "{}"; add --enable-tracing{}, or run `{}`)", vhost_,
                tracing_ ? "" : " and --url", trace_command({node, vhost_}, "on"));
  }

  void check_without_api(Firehose& firehose) const {
    if (!firehose.may_publish()) {
      notice(fmt::format("cannot tell whether tracing is on; `{}` turns it on",
                         trace_command({"", vhost_}, "on")));
    } else if (!firehose.probe()) {
      refuse_without_tracing("");
    }
    notice(
        "without --url, publishers are named only by their app_id or account, and other cluster nodes are "
        "unknown");
  }

  bool has_queue(const std::string& name) {
    return !api_.get(fmt::format("queues/{}/{}?disable_stats=true", percent_encode(vhost_),
                                 percent_encode(name)))
                .is_null();
  }

  /// Once the API has failed, the traces are believed: a recording is worth more than this detail.
  Firehose::QueueTest queue_test() {
    if (!tracing_) return nullptr;
    return [this, has_failed = false](const std::string& name) mutable {
      try {
        return has_failed || has_queue(name);
      } catch (const Error& error) {
        notice(fmt::format("messages to queues that do not exist will look delivered: {}", error.what()));
        return has_failed = true;
      }
    };
  }

  std::string unseen_nodes(std::vector<std::string> nodes, const Firehose& firehose) const {
    std::erase_if(nodes, [&](const std::string& node) {
      return node == tracing_->node() || firehose.nodes().contains(node);
    });
    if (nodes.empty()) return "";
    return fmt::format(
        "\nNot seen: whatever was published through {}. Tracing is per node: run `{}` first.\n",
        visible(join(nodes, ", ")), visible(trace_command({nodes.front(), vhost_}, "on")));
  }

  const TapOptions& options_;
  std::optional<Url> given_url_;
  std::string vhost_;
  ManagementApi api_;
  TapStore store_;
  std::optional<Tracing> tracing_;  ///< Empty when the management API is not used.
};

}  // namespace

std::string tap_rabbitmq(const TapOptions& options) { return RabbitMqTap(options).run(); }

}  // namespace rabbitmq_graph
