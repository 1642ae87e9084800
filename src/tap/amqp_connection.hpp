#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/http.hpp"
#include "rabbitmq_graph/parse/json_members.hpp"
#include "rabbitmq_graph/support/url.hpp"

struct amqp_connection_state_t_;

namespace rabbitmq_graph {

struct AmqpDelivery {  // NOLINT(bugprone-exception-escape): a null Json throws nothing
  std::string consumer;
  std::uint64_t tag = 0;
  std::string exchange;
  Json headers;
  std::int64_t size = 0;
  std::string body;
};

/// The broker answered, and said no.
class AmqpRefusal : public Error {
 public:
  using Error::Error;
};

/// An AMQP 0-9-1 connection with one channel. Failures throw Error, after which it is of no more use.
class AmqpConnection {
 public:
  using QueueArguments = std::map<std::string, std::variant<std::string, std::int64_t>>;

  AmqpConnection(const Url& url, const std::string& vhost, const Credentials& login,
                 const TransportOptions& transport);
  AmqpConnection(AmqpConnection&&) = delete;
  ~AmqpConnection();

  /// False, with the connection still usable, if the account may not.
  bool try_declare_exclusive_queue(const std::string& name, const QueueArguments& arguments);
  void declare_exclusive_queue(const std::string& name, const QueueArguments& arguments);

  std::size_t depth_of(const std::string& queue);
  void bind(const std::string& queue, const std::string& exchange, const std::string& key);
  void unbind(const std::string& queue, const std::string& exchange, const std::string& key);

  /// These send an empty message through the default exchange. The second returns when it is in the queue,
  /// and is for use before `consume`.
  void send(const std::string& queue);
  void send_confirmed(const std::string& queue);

  /// The broker sends no more while `prefetch` messages are unacknowledged. Without it, it expects no
  /// acknowledgements.
  void consume(const std::string& queue, std::string_view consumer, std::optional<std::uint16_t> prefetch);
  void acknowledge(std::uint64_t tag);

  /// When it returns, whatever was sent to that consumer has arrived.
  void cancel(std::string_view consumer);

  /// Nothing if no message has begun to arrive. A body that is not wanted is never held in memory.
  std::optional<AmqpDelivery> receive(bool with_body);

  /// The socket, to wait on once `receive` has nothing.
  int descriptor() const;

 private:
  void open_socket(const Url& url, const TransportOptions& transport);
  void log_in(const std::string& vhost, const Credentials& login);
  void request_queue(const std::string& name, const QueueArguments& arguments);
  void check_reply() const;

  std::string address_;
  std::chrono::milliseconds timeout_;
  std::unique_ptr<amqp_connection_state_t_, int (*)(amqp_connection_state_t_*)> state_;
};

}  // namespace rabbitmq_graph
