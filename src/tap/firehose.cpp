#include "tap/firehose.hpp"

#include <algorithm>

#include "rabbitmq_graph/model/temporary_names.hpp"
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

constexpr std::size_t max_verdicts = 10'000;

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
Firehose::Firehose(AmqpConnection& connection, bool with_bodies, QueueTest queue_exists)
    : connection_(connection), with_bodies_(with_bodies), queue_exists_(std::move(queue_exists)) {
  may_publish_ = connection_.try_declare_exclusive_queue(
      queue_, bounded(max_queued_messages, max_queued_bytes, "", overflow_));
  if (may_publish_) {
    connection_.declare_exclusive_queue(overflow_, bounded(1, max_message_bytes, queue_, ""));
  } else {
    connection_.declare_exclusive_queue(queue_, bounded(max_queued_messages, max_queued_bytes, queue_, ""));
  }
  connection_.bind(queue_, trace_exchange, publish_traces);
}

bool Firehose::probe() {
  connection_.send_to(queue_);
  return connection_.depth_of(queue_) > 1;
}

void Firehose::open() { connection_.consume(queue_); }

std::optional<TappedMessage> Firehose::next(std::chrono::milliseconds wait) {
  std::optional<AmqpDelivery> trace =
      connection_.receive(stage_ == Stage::cancelled ? 0ms : wait, with_bodies_);
  if (!trace) note_silence();
  if (!trace || trace->exchange != trace_exchange) return std::nullopt;

  const Json& headers = trace->headers;
  const Json& properties = member(headers, "properties");
  const std::vector<std::string> keys = texts_in(member(headers, "routing_keys"));
  TappedMessage message{
      .time = milliseconds_since_1970(),
      .sender = {text_of(headers, "connection"), text_of(headers, "user"), text_of(properties, "app_id")},
      .exchange = text_of(headers, "exchange_name"),
      .routing_key = keys.empty() ? "" : keys.front(),
      .queues = texts_in(member(headers, "routed_queues")),
      .size = trace->size};
  nodes_.insert(text_of(headers, "node"));
  if (message.exchange.empty()) {
    if (message.routing_key.starts_with(tap_name_prefix)) return std::nullopt;
    std::erase_if(message.queues, [&](const std::string& queue) { return !exists(queue); });
    // RabbitMQ 3 traces a direct reply as if it had gone nowhere.
    if (message.routing_key.starts_with(direct_reply_prefix)) message.queues = {message.routing_key};
  }
  std::sort(message.queues.begin(), message.queues.end());
  if (with_bodies_) {
    message.headers = properties.dump(-1, ' ', false, Json::error_handler_t::replace);
    message.body = std::move(trace->body);
  }
  return message;
}

/// A reply queue is often gone by the time that the broker could be asked, so it is taken on trust.
bool Firehose::exists(const std::string& queue) {
  if (queue.empty()) return false;
  if (!queue_exists_ || queue.starts_with(direct_reply_prefix)) return true;
  if (verdicts_.size() >= max_verdicts) verdicts_.clear();
  const auto now = std::chrono::steady_clock::now();
  Verdict& verdict = verdicts_[queue];
  if (now >= verdict.expires) {
    verdict.exists = temporary_pattern(queue, true).has_value() || queue_exists_(queue);
    verdict.expires = now + (verdict.exists ? 60s : 1s);
  }
  return verdict.exists;
}

void Firehose::wind_down() {
  connection_.unbind(queue_, trace_exchange, publish_traces);
  stage_ = Stage::unbound;
}

void Firehose::note_silence() {
  if (stage_ == Stage::cancelled) {
    stage_ = Stage::drained;
  } else if (stage_ == Stage::unbound && connection_.depth_of(queue_) == 0) {
    connection_.cancel();
    stage_ = Stage::cancelled;
  }
}

std::optional<bool> Firehose::dropped() {
  return may_publish_ ? std::optional(connection_.depth_of(overflow_) > 0) : std::nullopt;
}

}  // namespace rabbitmq_graph
