#include "tap/amqp_connection.hpp"

#include <sys/time.h>

#include <algorithm>
#include <array>
#include <vector>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/tls.hpp"
#include "tap/amqp_values.hpp"

namespace rabbitmq_graph {
namespace {

using namespace std::chrono_literals;

constexpr amqp_channel_t channel = 1;
constexpr int heartbeat_seconds = 60;

/// The broker never splits a header, and a trace's lists every queue that the message reached.
constexpr int largest_frame = 16 << 20;

timeval timeval_of(std::chrono::microseconds time) {
  return {static_cast<time_t>(time / 1s), static_cast<suseconds_t>(time % 1s / 1us)};
}

void check_status(int status, const std::string& address) {
  if (status != AMQP_STATUS_OK)
    throw Error("lost the connection to {}: {}", address, amqp_error_string2(status));
}

/// Why the broker sent a method that nobody asked for.
std::string_view reason_in(const amqp_method_t& method) {
  switch (method.id) {
    case AMQP_CONNECTION_CLOSE_METHOD:
      return text_in(static_cast<amqp_connection_close_t*>(method.decoded)->reply_text);
    case AMQP_CHANNEL_CLOSE_METHOD:
      return text_in(static_cast<amqp_channel_close_t*>(method.decoded)->reply_text);
    case AMQP_BASIC_CANCEL_METHOD: return "the tap's queue was deleted";
    default: return "unexpected AMQP method";
  }
}

void check_rpc(const amqp_rpc_reply_t& reply, const std::string& address) {
  if (reply.reply_type == AMQP_RESPONSE_SERVER_EXCEPTION)
    throw AmqpRefusal("{} refused: {}", address, reason_in(reply.reply));
  if (reply.reply_type != AMQP_RESPONSE_NORMAL) check_status(reply.library_error, address);
}

/// Nothing after a timeout. Throws Error for a frame of another type, or a method other than those.
std::optional<amqp_frame_t> frame_within(std::chrono::microseconds wait, amqp_connection_state_t state,
                                         const std::string& address, int type,
                                         std::initializer_list<amqp_method_number_t> methods = {}) {
  amqp_frame_t frame;
  timeval limit = timeval_of(wait);
  const int status = amqp_simple_wait_frame_noblock(state, &frame, &limit);
  if (status == AMQP_STATUS_TIMEOUT) return std::nullopt;
  check_status(status, address);
  if (frame.frame_type == AMQP_FRAME_METHOD && std::ranges::count(methods, frame.payload.method.id) == 0) {
    throw Error("{} ended the tap: {}", address, reason_in(frame.payload.method));
  }
  if (frame.frame_type != type) check_status(AMQP_STATUS_BAD_AMQP_DATA, address);
  return frame;
}

amqp_frame_t required(const std::optional<amqp_frame_t>& frame, const std::string& address) {
  if (!frame) throw Error("{} stopped answering; it may have a memory or disk alarm", address);
  return *frame;
}

amqp_socket_t* secure_socket(amqp_connection_state_t state, const TransportOptions& transport) {
  amqp_socket_t* socket = amqp_ssl_socket_new(state);
  if (socket == nullptr) throw Error("cannot set up TLS");
  amqp_ssl_socket_set_verify_peer(socket, transport.insecure ? 0 : 1);
  amqp_ssl_socket_set_verify_hostname(socket, transport.insecure ? 0 : 1);
  const std::string authorities = trusted_authorities(transport);
  if (!transport.insecure && !authorities.empty() &&
      amqp_ssl_socket_set_cacert(socket, authorities.c_str()) != AMQP_STATUS_OK) {
    throw Error("cannot read certificates from {}", authorities);
  }
  const std::string& key = transport.key.empty() ? transport.cert : transport.key;
  if (!transport.cert.empty() &&
      amqp_ssl_socket_set_key(socket, transport.cert.c_str(), key.c_str()) != AMQP_STATUS_OK) {
    throw Error("cannot read the client certificate {} with the key {}", transport.cert, key);
  }
  return socket;
}

}  // namespace

AmqpConnection::AmqpConnection(const Url& url, const std::string& vhost, const Credentials& login,
                               const TransportOptions& transport)
    : address_(url.origin()),
      timeout_(static_cast<std::int64_t>(transport.timeout_seconds * 1000)),
      state_(amqp_new_connection(), amqp_destroy_connection) {
  open_socket(url, transport);
  log_in(vhost, login);
  amqp_channel_open(state_.get(), channel);
  check_reply();
}

/// Once the broker has answered, the queues are gone.
AmqpConnection::~AmqpConnection() {
  timeval limit = timeval_of(2s);
  amqp_set_rpc_timeout(state_.get(), &limit);
  amqp_connection_close(state_.get(), AMQP_REPLY_SUCCESS);
}

void AmqpConnection::open_socket(const Url& url, const TransportOptions& transport) {
  const bool is_secure = url.scheme == "amqps";
  amqp_socket_t* socket =
      is_secure ? secure_socket(state_.get(), transport) : amqp_tcp_socket_new(state_.get());
  const int port = !url.port.empty() ? std::stoi(url.port) : is_secure ? 5671 : 5672;
  const std::string host = url.host.starts_with('[') ? url.host.substr(1, url.host.size() - 2) : url.host;
  timeval limit = timeval_of(timeout_);
  amqp_set_handshake_timeout(state_.get(), &limit);
  amqp_set_rpc_timeout(state_.get(), &limit);
  const int status = amqp_socket_open_noblock(socket, host.c_str(), port, &limit);
  if (status == AMQP_STATUS_SSL_PEER_VERIFY_FAILED || status == AMQP_STATUS_SSL_HOSTNAME_VERIFY_FAILED) {
    throw Error("cannot verify the certificate of {}: {}; see --cacert", address_,
                amqp_error_string2(status));
  }
  if (status != AMQP_STATUS_OK) {
    throw Error("cannot connect to {}: {}; --amqp-url names the broker's AMQP port", address_,
                amqp_error_string2(status));
  }
}

void AmqpConnection::log_in(const std::string& vhost, const Credentials& login) {
  amqp_table_entry_t cancel_notify{amqp_bytes("consumer_cancel_notify"),
                                   {AMQP_FIELD_KIND_BOOLEAN, {.boolean = 1}}};
  std::array<amqp_table_entry_t, 2> entries{
      amqp_entry("connection_name", "rabbitmq-graph tap"),
      amqp_table_entry_t{amqp_bytes("capabilities"),
                         {AMQP_FIELD_KIND_TABLE, {.table = {1, &cancel_notify}}}}};
  const amqp_table_t properties{static_cast<int>(entries.size()), entries.data()};
  const std::string& secret = login.token.empty() ? login.password : login.token;
  const amqp_rpc_reply_t reply = amqp_login_with_properties(
      state_.get(), vhost.c_str(), channel, AMQP_DEFAULT_FRAME_SIZE, heartbeat_seconds, &properties,
      AMQP_SASL_METHOD_PLAIN, login.user.c_str(), secret.c_str());
  if (reply.reply_type == AMQP_RESPONSE_LIBRARY_EXCEPTION) {
    throw Error("{} does not answer as an AMQP 0-9-1 broker ({}); check the scheme and the port", address_,
                amqp_error_string2(reply.library_error));
  }
  check_rpc(reply, address_);
  check_status(amqp_tune_connection(state_.get(), channel, largest_frame, amqp_get_heartbeat(state_.get())),
               address_);
}

void AmqpConnection::check_reply() const { check_rpc(amqp_get_rpc_reply(state_.get()), address_); }

void AmqpConnection::request_queue(const std::string& name, const QueueArguments& arguments) {
  std::vector<amqp_table_entry_t> entries;
  for (const auto& argument : arguments) {
    entries.push_back(
        std::visit([&](const auto& value) { return amqp_entry(argument.first, value); }, argument.second));
  }
  amqp_queue_declare(state_.get(), channel, amqp_bytes(name), /*passive=*/0, /*durable=*/0, /*exclusive=*/1,
                     /*auto_delete=*/0, {static_cast<int>(entries.size()), entries.data()});
}

void AmqpConnection::declare_exclusive_queue(const std::string& name, const QueueArguments& arguments) {
  request_queue(name, arguments);
  check_reply();
}

bool AmqpConnection::try_declare_exclusive_queue(const std::string& name, const QueueArguments& arguments) {
  request_queue(name, arguments);
  const amqp_rpc_reply_t reply = amqp_get_rpc_reply(state_.get());
  const bool is_refused =
      reply.reply_type == AMQP_RESPONSE_SERVER_EXCEPTION && reply.reply.id == AMQP_CHANNEL_CLOSE_METHOD &&
      static_cast<amqp_channel_close_t*>(reply.reply.decoded)->reply_code == AMQP_ACCESS_REFUSED;
  if (is_refused) {
    amqp_channel_close_ok_t closed{};
    check_status(amqp_send_method(state_.get(), channel, AMQP_CHANNEL_CLOSE_OK_METHOD, &closed), address_);
    amqp_channel_open(state_.get(), channel);
  }
  check_reply();
  return !is_refused;
}

std::size_t AmqpConnection::depth_of(const std::string& queue) {
  const amqp_queue_declare_ok_t* answer =
      amqp_queue_declare(state_.get(), channel, amqp_bytes(queue), /*passive=*/1, 0, 0, 0, amqp_empty_table);
  check_reply();
  return answer->message_count;
}

void AmqpConnection::bind(const std::string& queue, const std::string& exchange, const std::string& key) {
  amqp_queue_bind(state_.get(), channel, amqp_bytes(queue), amqp_bytes(exchange), amqp_bytes(key),
                  amqp_empty_table);
  check_reply();
}

void AmqpConnection::unbind(const std::string& queue, const std::string& exchange, const std::string& key) {
  amqp_queue_unbind(state_.get(), channel, amqp_bytes(queue), amqp_bytes(exchange), amqp_bytes(key),
                    amqp_empty_table);
  check_reply();
}

void AmqpConnection::send(const std::string& queue) {
  check_status(amqp_basic_publish(state_.get(), channel, amqp_empty_bytes, amqp_bytes(queue), 0, 0, nullptr,
                                  amqp_empty_bytes),
               address_);
}

void AmqpConnection::send_confirmed(const std::string& queue) {
  amqp_confirm_select(state_.get(), channel);
  check_reply();
  send(queue);
  required(frame_within(timeout_, state_.get(), address_, AMQP_FRAME_METHOD, {AMQP_BASIC_ACK_METHOD}),
           address_);
}

void AmqpConnection::consume(const std::string& queue, std::string_view consumer,
                             std::optional<std::uint16_t> prefetch) {
  if (prefetch) {
    amqp_basic_qos(state_.get(), channel, /*prefetch_size=*/0, *prefetch, /*global=*/0);
    check_reply();
  }
  amqp_basic_consume(state_.get(), channel, amqp_bytes(queue), amqp_bytes(consumer), /*no_local=*/0,
                     /*no_ack=*/prefetch ? 0 : 1, /*exclusive=*/0, amqp_empty_table);
  check_reply();
}

void AmqpConnection::acknowledge(std::uint64_t tag) {
  check_status(amqp_basic_ack(state_.get(), channel, tag, /*multiple=*/0), address_);
}

void AmqpConnection::cancel(std::string_view consumer) {
  amqp_basic_cancel(state_.get(), channel, amqp_bytes(consumer));
  check_reply();
}

int AmqpConnection::descriptor() const { return amqp_get_sockfd(state_.get()); }

std::optional<AmqpDelivery> AmqpConnection::receive(bool with_body) {
  const auto next_frame = [&](int type) {
    amqp_maybe_release_buffers(state_.get());
    return required(frame_within(timeout_, state_.get(), address_, type), address_);
  };
  std::optional<amqp_frame_t> start;
  do {
    amqp_maybe_release_buffers(state_.get());
    // With no wait at all, the library would never miss the broker's heartbeats.
    start = frame_within(1us, state_.get(), address_, AMQP_FRAME_METHOD,
                         {AMQP_BASIC_DELIVER_METHOD, AMQP_BASIC_ACK_METHOD});
    if (!start) return std::nullopt;
  } while (start->payload.method.id == AMQP_BASIC_ACK_METHOD);
  const auto& method = *static_cast<amqp_basic_deliver_t*>(start->payload.method.decoded);
  AmqpDelivery delivery{std::string(text_in(method.consumer_tag)), method.delivery_tag,
                        std::string(text_in(method.exchange))};

  const amqp_frame_t header = next_frame(AMQP_FRAME_HEADER);
  const auto* properties = static_cast<amqp_basic_properties_t*>(header.payload.properties.decoded);
  if ((properties->_flags & AMQP_BASIC_HEADERS_FLAG) != 0) delivery.headers = json_of(properties->headers);
  while (static_cast<std::uint64_t>(delivery.size) < header.payload.properties.body_size) {
    const std::string_view part = text_in(next_frame(AMQP_FRAME_BODY).payload.body_fragment);
    delivery.size += static_cast<std::int64_t>(part.size());
    if (with_body) delivery.body += part;
  }
  return delivery;
}

}  // namespace rabbitmq_graph
