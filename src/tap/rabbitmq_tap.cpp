#include <algorithm>
#include <memory>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/sources/rabbitmq/management_api.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/tap/tap.hpp"
#include "tap/firehoses.hpp"
#include "tap/rabbitmq_address.hpp"
#include "tap/rabbitmq_clients.hpp"
#include "tap/recorder.hpp"
#include "tap/summary.hpp"
#include "tap/tracing.hpp"

namespace rabbitmq_graph {
namespace {

QueueLister queue_lister(const SourceOptions& options, const std::vector<std::string>& vhosts) {
  return [api = std::make_shared<ManagementApi>(options), vhosts] {
    std::set<QueueName> queues;
    for (const std::string& vhost : vhosts) {
      const std::string path = "queues/" + percent_encode(vhost) + "?disable_stats=true&columns=name";
      api->enqueue(path, [&](const Document& reply) {
        for_each_row(reply,
                     [&](std::string_view, Json& row) { queues.emplace(vhost, text_of(row, "name")); });
      });
    }
    api->wait();
    return queues;
  };
}

class RabbitMqTap {
 public:
  explicit RabbitMqTap(const TapOptions& options)
      : options_(options), given_url_(given_amqp_url(options)), api_(options.source), store_(options.store) {
    // The default API may well belong to another broker than the one that an AMQP URL names.
    if (!given_url_ || options.enable_tracing || !options.source.url.empty() ||
        environment("RABBITMQ_API_URI")) {
      tracing_.emplace(api_, store_);
    }
  }

  std::string run() {
    const std::set<std::string> wanted = chosen_vhosts();
    const Url url = given_url_ ? *given_url_ : amqp_url_beside(api_);
    connect(url, wanted);
    if (tracing_) {
      require_one_broker(url);
      catch_stop_signals();
      switch_tracing_on();
    } else {
      probe_tracing();
      catch_stop_signals();
    }
    record(url);
    for (const TracedVhost& traced : store_.remembered()) {
      notice(fmt::format("an earlier tap may have left tracing on; give --url for that node, or run `{}`",
                         trace_command(traced, "off")));
    }
    return summarise_runs(store_) + unseen_vhosts_ + unseen_nodes();
  }

 private:
  std::set<std::string> chosen_vhosts() const {
    if (options_.all_vhosts) {
      if (!tracing_) throw Error("--all-vhosts needs --url, the management API, which lists them");
      if (tracing_->vhosts().empty()) throw Error("{} shows no vhost to this account", api_.url().origin());
      return tracing_->vhosts();
    }
    std::set<std::string> named(options_.source.vhosts.begin(), options_.source.vhosts.end());
    if (named.empty()) named.insert(given_url_ ? vhost_in(*given_url_) : "/");
    for (const std::string& vhost : named) {
      if (tracing_ && !tracing_->vhosts().contains(vhost))
        throw Error(R"({} shows no vhost "{}" to this account)", api_.url().origin(), vhost);
    }
    return named;
  }

  /// An AMQP connection belongs to one vhost. An administrator sees vhosts that it may not use.
  void connect(const Url& url, const std::set<std::string>& wanted) {
    const Credentials login =
        url.user ? Credentials{*url.user, url.password.value_or("")} : api_.credentials();
    for (const std::string& vhost : wanted) {
      try {
        feed_.all.emplace_back(std::make_unique<AmqpConnection>(url, vhost, login, options_.source.transport),
                               vhost, options_.bodies, wanted.size());
        vhosts_.push_back(vhost);
      } catch (const AmqpRefusal& refusal) {
        if (!options_.all_vhosts || (vhosts_.empty() && vhost == *wanted.rbegin())) throw;
        unseen_vhosts_ +=
            fmt::format("\nNot seen: the vhost \"{}\", since {}\n", visible(vhost), visible(refusal.what()));
      }
    }
  }

  void require_one_broker(const Url& url) {
    const Firehose& first = feed_.all.front();
    const std::string path =
        fmt::format("queues/{}/{}?disable_stats=true", percent_encode(first.vhost()), first.queue());
    if (!api_.get(path).is_null()) return;
    throw Error("{} and {} are not the same broker; give --url and --amqp-url for one", api_.url().origin(),
                url.origin());
  }

  void switch_tracing_on() {
    const std::set<std::string> traced = tracing_->traced_vhosts();
    const std::set<std::string>& nodes = tracing_->answering_nodes();
    for (const std::string& vhost : vhosts_) {
      if (traced.contains(vhost)) continue;
      if (tracing_->is_balanced()) {
        throw Error(
            R"(tracing is off for the vhost "{}" on some node, and {} is a load balancer, through which it cannot )"
            "be switched safely; give one node's own address as --url, or run `{}` for each of {}",
            vhost, api_.url().origin(), trace_command({"NODE", vhost}, "on"),
            join({nodes.begin(), nodes.end()}, ", "));
      }
      if (!options_.enable_tracing) refuse_without_tracing({*nodes.begin(), vhost});
      tracing_->turn_on(vhost);
    }
  }

  void probe_tracing() {
    for (Firehose& firehose : feed_.all) {
      const TracedVhost traced{"", firehose.vhost()};
      if (!firehose.may_publish()) {
        notice(
            fmt::format("cannot tell whether tracing is on; `{}` turns it on", trace_command(traced, "on")));
      } else if (!firehose.probe()) {
        refuse_without_tracing(traced);
      }
    }
    notice(
        "without --url, publishers are named only by their app_id or account, and other cluster nodes are "
        "unknown");
  }

  [[noreturn]] void refuse_without_tracing(const TracedVhost& traced) const {
    throw Error(R"(tracing is off for the vhost "{}"; add --enable-tracing{}, or run `{}`)", traced.vhost,
                tracing_ ? "" : " and --url", trace_command(traced, "on"));
  }

  void record(const Url& url) {
    std::ranges::for_each(feed_.all, &Firehose::open);
    store_.begin_runs(Origin::rabbitmq, url.origin(), vhosts_);
    Recorder recorder(feed_, store_, tracing_ ? rabbitmq_connection_lister(options_.source) : nullptr,
                      tracing_ ? queue_lister(options_.source, vhosts_) : nullptr);
    notice(fmt::format("recording {} at {}; Ctrl-C stops",
                       vhosts_.size() == 1 ? fmt::format(R"(vhost "{}")", vhosts_.front())
                                           : count_of(vhosts_.size(), "vhost"),
                       url.origin()));
    listen_while_traced(recorder);
    if (tracing_) tracing_->restore();
    recorder.drain();
    note_failed_probes();
    if (switched_off_) {
      throw Error(
          R"(someone turned tracing off for the vhost "{}", perhaps another tap as it ended, so this run is )"
          "incomplete; {} holds the {} recorded",
          *switched_off_, options_.store, count_of(recorder.recorded(), "message"));
    }
    recorder.end_runs();
    if (!std::ranges::all_of(feed_.all, &Firehose::may_publish))
      notice(
          "cannot tell whether the broker dropped trace messages: that takes write permission on "
          "amq.default");
  }

  /// A firehose that has been switched off looks just like a quiet broker.
  void listen_while_traced(Recorder& recorder) {
    using namespace std::chrono_literals;
    const auto ask = [api = std::make_shared<ManagementApi>(options_.source)] {
      return traced_vhosts_at(*api, 1);
    };
    Inquiry<std::set<std::string>> switches(ask, "cannot tell for now whether tracing is still on");
    recorder.listen(options_.duration, [&] {
      if (const auto outcome = switches.take(); outcome && outcome->answer) note_switches(*outcome->answer);
      if (tracing_) switches.ask_after(200ms);
      note_failed_probes();
      return !switched_off_;
    });
    if (!tracing_) return;
    try {
      note_switches(tracing_->traced_vhosts());
    } catch (const Error& error) {
      recorder.drain();
      throw Error("cannot tell whether tracing stayed on, so this run may be incomplete: {}", error.what());
    }
  }

  void note_switches(const std::set<std::string>& traced) {
    for (const std::string& vhost : vhosts_) {
      if (!traced.contains(vhost)) switched_off_ = vhost;
    }
  }

  void note_failed_probes() {
    for (Firehose& firehose : feed_.all) {
      if (firehose.has_failed_probe()) switched_off_ = firehose.vhost();
    }
  }

  std::string unseen_nodes() const {
    if (!tracing_) return "";
    std::string lines;
    for (const Firehose& firehose : feed_.all) {
      std::vector<std::string> nodes;
      std::ranges::copy_if(
          tracing_->cluster_nodes(), std::back_inserter(nodes), [&](const std::string& node) {
            return !tracing_->answering_nodes().contains(node) && !firehose.nodes().contains(node);
          });
      if (nodes.empty()) continue;
      lines += fmt::format(
          "\nNot seen: whatever was published through {}. Tracing is per node: run `{}` first.\n",
          visible(join(nodes, ", ")), visible(trace_command({nodes.front(), firehose.vhost()}, "on")));
    }
    return lines;
  }

  const TapOptions& options_;
  std::optional<Url> given_url_;
  ManagementApi api_;
  TapStore store_;
  std::optional<Tracing> tracing_;  ///< Empty when the management API is not used.
  Firehoses feed_;
  std::vector<std::string> vhosts_;  ///< Those that are recorded.
  std::string unseen_vhosts_;        ///< Lines for the summary.
  std::optional<std::string> switched_off_;
};

}  // namespace

std::string tap_rabbitmq(const TapOptions& options) { return RabbitMqTap(options).run(); }

}  // namespace rabbitmq_graph
