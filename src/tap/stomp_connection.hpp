#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "rabbitmq_graph/io/http.hpp"
#include "rabbitmq_graph/support/url.hpp"
#include "tap/stomp_frame.hpp"

namespace rabbitmq_graph {

/// A STOMP 1.2 session, over TLS if the scheme is `stomp+ssl`. Failures and ERROR frames throw Error.
class StompConnection {
 public:
  StompConnection(const Url& url, const Credentials& login, const std::string& client_id,
                  const TransportOptions& transport);

  void send(const StompFrame& frame);

  /// Nothing if no frame was whole in that time.
  std::optional<StompFrame> receive(std::chrono::milliseconds wait);

  /// The next frame, within the transport's timeout.
  StompFrame answer();

 private:
  bool wait_for(short event, std::chrono::milliseconds wait) const;

  std::string address_;
  std::chrono::milliseconds timeout_;
  std::unique_ptr<void, void (*)(void*)> curl_;
  StompParser parser_;
  bool logged_in_ = false;
};

}  // namespace rabbitmq_graph
