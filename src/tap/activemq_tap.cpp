#include <charconv>
#include <memory>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/sources/activemq/jolokia.hpp"
#include "rabbitmq_graph/sources/activemq/names.hpp"
#include "rabbitmq_graph/sources/tap_store.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/tap/tap.hpp"
#include "tap/recorder.hpp"
#include "tap/stomp_connection.hpp"
#include "tap/summary.hpp"

namespace rabbitmq_graph {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::string_view topic_scheme = "/topic/";

/// A subscription cannot be closed to new messages alone, so a busy one is cut off this long after the end.
constexpr auto longest_drain = 2s;

/// A message's id is its connection's, then the numbers of its session, its producer and itself.
std::string connection_of(std::string_view message_id) {
  for (int i = 0; i < 3; ++i) message_id = message_id.substr(0, message_id.rfind(':'));
  return std::string(message_id);
}

/// A durable subscription may be sent a message days later, so the sender's time is the better one.
std::int64_t time_of(const StompFrame& frame) {
  const std::string_view text = frame.header("timestamp");
  std::int64_t time = 0;
  std::from_chars(text.data(), text.data() + text.size(), time);
  return time > 0 ? time : milliseconds_since_1970();
}

/// What is sent to queues, from the topics that mirror them. The broker keeps each until it is acknowledged.
class Mirrors : public Feed {
 public:
  Mirrors(StompConnection& connection, std::string broker, const TapOptions& options)
      : connection_(connection),
        broker_(std::move(broker)),
        names_(options.mirrors.empty() ? usual_mirror_names() : options.mirrors),
        with_bodies_(options.bodies) {
    StompFrame subscribe{"SUBSCRIBE",
                         {{"id", "tap"},
                          {"destination", mirror_subscription(names_)},
                          {"ack", "client"},
                          {"activemq.prefetchSize", "20000"},
                          {"receipt", "subscribed"}}};
    if (!options.durable.empty()) subscribe.headers["activemq.subscriptionName"] = options.durable;
    connection_.send(subscribe);
    // A durable subscription's backlog may come before the receipt, and shows as well that it was accepted.
    first_frame_ = connection_.answer();
  }

  std::optional<TappedMessage> next(std::chrono::milliseconds wait) override {
    std::optional<StompFrame> frame =
        first_frame_ ? std::exchange(first_frame_, {}) : connection_.receive(wait);
    is_drained_ = cut_off_ && (!frame || Clock::now() > *cut_off_);
    if (!frame || frame->command != "MESSAGE") return std::nullopt;
    unacknowledged_ = frame->header("ack");
    const std::optional<std::string> queue = queue_behind(frame->header("destination"));
    if (!queue) return std::nullopt;

    TappedMessage message{.time = time_of(*frame),
                          .sender = {broker_, connection_of(frame->header("message-id")),
                                     std::string(frame->header("JMSXUserID"))},
                          .exchange = forwarder(frame->header("original-destination")),
                          .routing_key = *queue,
                          .queues = {*queue},
                          .size = static_cast<std::int64_t>(frame->body.size())};
    if (with_bodies_) {
      message.headers = lenient_json_text(frame->headers);
      message.body = std::move(frame->body);
    }
    return message;
  }

  void acknowledge() override {
    if (!unacknowledged_.empty()) connection_.send({"ACK", {{"id", std::exchange(unacknowledged_, {})}}});
  }

  void wind_down() override { cut_off_ = Clock::now() + longest_drain; }
  bool is_drained() const override { return is_drained_; }
  std::optional<bool> dropped(const std::string&) override { return std::nullopt; }

  /// Returns once the broker has taken every acknowledgement.
  void disconnect() {
    connection_.send({"DISCONNECT", {{"receipt", "left"}}});
    while (connection_.answer().header("receipt-id") != "left") {
    }
  }

 private:
  std::optional<std::string> queue_behind(std::string_view destination) const {
    return destination.starts_with(topic_scheme)
               ? mirrored_queue(names_, destination.substr(topic_scheme.size()))
               : std::nullopt;
  }

  /// As `queue://a` or `topic://a`. Nobody publishes to a mirror, so one that forwards stands for its queue.
  std::string forwarder(std::string_view destination) const {
    if (const auto queue = queue_behind(destination)) return "queue://" + *queue;
    const std::size_t slash = destination.find('/', 1);
    if (!destination.starts_with('/') || slash == std::string_view::npos) return "";
    return fmt::format("{}://{}", destination.substr(1, slash - 1), destination.substr(slash + 1));
  }

  StompConnection& connection_;
  std::string broker_;
  std::vector<MirrorName> names_;
  bool with_bodies_;
  std::optional<StompFrame> first_frame_;
  std::string unacknowledged_;
  std::optional<Clock::time_point> cut_off_;
  bool is_drained_ = false;
};

Url checked_stomp_url(const std::string& text) {
  std::optional<Url> url = parse_url(text.find("://") == std::string::npos ? "stomp://" + text : text);
  if (url) {
    // The names of the broker's own connectors are taken as they are.
    url->scheme = replace_all(url->scheme, "+nio", "");
    if (url->scheme == "tcp") url->scheme = "stomp";
    if (url->scheme == "ssl" || url->scheme == "stomps") url->scheme = "stomp+ssl";
  }
  if (!url || url->host.empty() || (url->scheme != "stomp" && url->scheme != "stomp+ssl")) {
    throw Error(
        "--stomp-url must read stomp://user:password@host:61613, or stomp+ssl://...; percent-encode any @, / "
        "or # in the password");
  }
  return *url;
}

std::string broker_of_client(Jolokia& jolokia, const std::string& client_id) {
  for (const Bean& bean : jolokia.read({"ClientId"})) {
    if (text_of(bean.attributes, "ClientId") == client_id) return bean.broker;
  }
  throw Error("--activemq-url and --stomp-url are not the same broker");
}

ConnectionListing connections_in(const std::vector<Bean>& beans) {
  ConnectionListing connections;
  for (const Bean& bean : beans) {
    const std::string id = text_of(bean.attributes, "ConnectionId");
    if (id.empty()) continue;
    const Client client =
        activemq_client(text_of(bean.attributes, "ClientId"), text_of(bean.attributes, "UserName"));
    connections.open[id] = {.client = client, .application = name_application(client, {})};
  }
  return connections;
}

ConnectionLister connection_lister(Jolokia& jolokia) {
  return [&jolokia] {
    return std::bind_front(connections_in, jolokia.read({"ConnectionId", "ClientId", "UserName"}));
  };
}

}  // namespace

std::string tap_activemq(const TapOptions& options) {
  const Url url = checked_stomp_url(options.stomp_url);
  std::optional<Jolokia> jolokia;
  if (!options.source.activemq_url.empty()) jolokia.emplace(options.source);
  TapStore store(options.store);
  const std::string client_id =
      options.durable.empty() ? new_tap_name() : std::string(tap_name_prefix) + options.durable;
  StompConnection connection(url, activemq_credentials(url), client_id, options.source.transport);
  const std::string broker = jolokia ? broker_of_client(*jolokia, client_id) : "";
  Mirrors mirrors(connection, broker, options);

  catch_stop_signals();
  store.begin_runs(Origin::activemq, url.origin(), {broker});
  Recorder recorder(mirrors, store, jolokia ? connection_lister(*jolokia) : nullptr, nullptr);
  if (!jolokia) notice("without --activemq-url, publishers cannot be named by their client ids");
  notice(fmt::format("recording the mirrored queues at {}; Ctrl-C stops", url.origin()));
  recorder.listen(options.duration, [] { return true; });
  recorder.drain();
  recorder.end_runs();
  mirrors.disconnect();
  if (recorder.recorded() == 0) {
    notice(
        "nothing came: the broker needs a mirroredQueue rule, and --mirror if its topics have unusual names");
  }
  return summarise_runs(store);
}

}  // namespace rabbitmq_graph
