#include "tap/firehose.hpp"

#include <algorithm>

#include "rabbitmq_graph/sources/tap_store.hpp"

namespace rabbitmq_graph {
namespace {

using namespace std::chrono_literals;

constexpr const char* trace_exchange = "amq.rabbitmq.trace";
constexpr const char* publish_traces = "publish.#";

/// The broker counts only bodies against the limit in bytes, so small messages need one of their own.
constexpr std::int64_t max_queued_bytes = 32 << 20;
constexpr std::int64_t max_queued_messages = 50'000;

/// RabbitMQ's largest default limit on one message.
constexpr std::int64_t max_message_bytes = 128 << 20;

/// More vhosts than this share the bounds of so many.
constexpr std::int64_t vhosts_with_full_bounds = 8;

constexpr auto silence_before_probe = 500ms;

/// At a limit, the oldest message is dead-lettered with that exchange and key. The arguments also overrule
/// any policy, which might send traces on to a dead-letter exchange of the users'.
AmqpConnection::QueueArguments bounded(std::int64_t messages, std::int64_t bytes, const std::string& exchange,
                                       const std::string& key) {
  return {{"x-queue-type", "classic"},          {"x-max-length", messages},
          {"x-max-length-bytes", bytes},        {"x-overflow", "drop-head"},
          {"x-dead-letter-exchange", exchange}, {"x-dead-letter-routing-key", key}};
}

std::vector<std::string> texts_in(const Json& list) {
  std::vector<std::string> texts;
  for (const Json& item : list) {
    if (item.is_string()) texts.push_back(item.get<std::string>());
  }
  return texts;
}

}  // namespace

/// The broker does not count what a full queue drops. So the latest dropped trace is kept in a second queue,
/// which takes write permission on the default exchange. No exchange has the name of the tap's queue.
Firehose::Firehose(std::unique_ptr<AmqpConnection> connection, std::string vhost, bool with_bodies,
                   std::size_t vhost_count)
    : connection_(std::move(connection)), vhost_(std::move(vhost)), with_bodies_(with_bodies) {
  const std::int64_t sharers = std::max(vhosts_with_full_bounds, static_cast<std::int64_t>(vhost_count));
  const std::int64_t messages = max_queued_messages * vhosts_with_full_bounds / sharers;
  const std::int64_t bytes = max_queued_bytes * vhosts_with_full_bounds / sharers;
  may_publish_ = connection_->try_declare_exclusive_queue(queue_, bounded(messages, bytes, "", overflow_));
  if (may_publish_) {
    connection_->declare_exclusive_queue(overflow_, bounded(1, max_message_bytes, queue_, ""));
  } else {
    connection_->declare_exclusive_queue(queue_, bounded(messages, bytes, queue_, ""));
  }
  connection_->bind(queue_, trace_exchange, publish_traces);
}

bool Firehose::probe() {
  connection_->send_confirmed(queue_);
  next_probe_ = Clock::now() + silence_before_probe;
  return connection_->depth_of(queue_) > 1;
}

void Firehose::send_probe() {
  connection_->send(queue_);
  next_probe_ = Clock::now() + silence_before_probe;
}

/// The trace of the latest probe may still be on its way, and a full queue may have dropped any.
bool Firehose::has_failed_probe() {
  if (untraced_probes_ <= (is_drained() ? 0 : 1)) return false;
  if (dropped() == false) return true;
  untraced_probes_ = 0;
  return false;
}

void Firehose::open() { consumer_.emplace(*connection_, queue_, with_bodies_); }

std::optional<TappedMessage> Firehose::take() {
  while (std::optional<AmqpDelivery> delivery = consumer_->take()) {
    if (delivery->exchange != trace_exchange) {
      ++untraced_probes_;
    } else if (auto message = message_in(*delivery)) {
      if (next_probe_) next_probe_ = Clock::now() + silence_before_probe;
      return message;
    }
  }
  if (next_probe_ && !is_ending_ && Clock::now() > *next_probe_) send_probe();
  return std::nullopt;
}

std::optional<TappedMessage> Firehose::message_in(AmqpDelivery& trace) {
  const Json& headers = trace.headers;
  const Json& properties = member(headers, "properties");
  const std::vector<std::string> keys = texts_in(member(headers, "routing_keys"));
  TappedMessage message{.time = milliseconds_since_1970(),
                        .sender = {vhost_, text_of(headers, "connection"), text_of(headers, "user"),
                                   text_of(properties, "app_id")},
                        .exchange = text_of(headers, "exchange_name"),
                        .routing_key = keys.empty() ? "" : keys.front(),
                        .queues = texts_in(member(headers, "routed_queues")),
                        .size = trace.size};
  nodes_.insert(text_of(headers, "node"));
  if (message.exchange.empty()) {
    if (message.routing_key == queue_) --untraced_probes_;
    if (message.routing_key.starts_with(tap_name_prefix)) return std::nullopt;
    std::erase(message.queues, "");
    // RabbitMQ 3 traces a direct reply as if it had gone nowhere.
    if (message.routing_key.starts_with(direct_reply_prefix)) message.queues = {message.routing_key};
  }
  std::sort(message.queues.begin(), message.queues.end());
  if (with_bodies_) {
    message.headers = lenient_json_text(properties);
    message.body = std::move(trace.body);
  }
  return message;
}

void Firehose::wind_down() {
  if (next_probe_) send_probe();
  connection_->unbind(queue_, trace_exchange, publish_traces);
  consumer_->wind_down();
  is_ending_ = true;
}

std::optional<bool> Firehose::dropped() {
  return may_publish_ ? std::optional(connection_->depth_of(overflow_) > 0) : std::nullopt;
}

}  // namespace rabbitmq_graph
