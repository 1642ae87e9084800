#include "tap/stomp_connection.hpp"

#include <curl/curl.h>
#include <poll.h>

#include <array>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/tls.hpp"

namespace rabbitmq_graph {

/// curl makes the connection and the TLS handshake, as if for HTTP, and then only carries bytes.
StompConnection::StompConnection(const Url& url, const Credentials& login, const std::string& client_id,
                                 const TransportOptions& transport)
    : address_(url.origin()),
      timeout_(static_cast<std::int64_t>(transport.timeout_seconds * 1000)),
      curl_(curl_easy_init(), curl_easy_cleanup) {
  const bool is_secure = url.scheme == "stomp+ssl";
  const std::string port = !url.port.empty() ? url.port : is_secure ? "61614" : "61613";
  CURL* curl = curl_.get();
  set_tls(curl, transport);
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(timeout_.count()));
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_URL,
                   fmt::format("{}://{}:{}", is_secure ? "https" : "http", url.host, port).c_str());
  curl_easy_setopt(curl, CURLOPT_CONNECT_ONLY, 1L);
  curl_easy_setopt(curl, CURLOPT_PROXY, "");
  curl_easy_setopt(curl, CURLOPT_SSL_ENABLE_ALPN, 0L);
  curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
  if (const CURLcode status = curl_easy_perform(curl); status != CURLE_OK) {
    throw Error("cannot connect to {}: {}{}", address_, curl_easy_strerror(status),
                status == CURLE_PEER_FAILED_VERIFICATION ? "; see --cacert" : "");
  }

  StompFrame connect{"CONNECT", {{"accept-version", "1.2"}, {"host", url.host}, {"client-id", client_id}}};
  if (!login.user.empty()) connect.headers.insert({{"login", login.user}, {"passcode", login.password}});
  send(connect);
  const StompFrame connected = answer();
  if (connected.command != "CONNECTED" || !connected.header("server").starts_with("ActiveMQ/")) {
    throw Error("{} is not ActiveMQ Classic; for RabbitMQ, use --url or --amqp-url", address_);
  }
  logged_in_ = true;
}

bool StompConnection::wait_for(short event, std::chrono::milliseconds wait) const {
  curl_socket_t socket = CURL_SOCKET_BAD;
  curl_easy_getinfo(curl_.get(), CURLINFO_ACTIVESOCKET, &socket);
  pollfd request{socket, event, 0};
  return poll(&request, 1, static_cast<int>(wait.count())) != 0;
}

void StompConnection::send(const StompFrame& frame) {
  const std::string bytes = frame.bytes();
  for (std::string_view rest = bytes; !rest.empty();) {
    std::size_t sent = 0;
    const CURLcode status = curl_easy_send(curl_.get(), rest.data(), rest.size(), &sent);
    if (status != CURLE_OK && (status != CURLE_AGAIN || !wait_for(POLLOUT, timeout_))) {
      throw Error("lost the connection to {}", address_);
    }
    rest.remove_prefix(sent);
  }
}

std::optional<StompFrame> StompConnection::receive(std::chrono::milliseconds wait) {
  const Clock::time_point end = Clock::now() + wait;
  while (true) {
    std::optional<StompFrame> frame;
    try {
      frame = parser_.next();
    } catch (const Error& error) {
      throw Error("{}: {}", address_, error.what());
    }
    if (frame && frame->command == "ERROR") throw Error("{} refused: {}", address_, frame->header("message"));
    if (frame) return frame;

    std::array<char, 65536> chunk;
    std::size_t size = 0;
    const CURLcode status = curl_easy_recv(curl_.get(), chunk.data(), chunk.size(), &size);
    if (status == CURLE_AGAIN) {
      const auto left = std::chrono::ceil<std::chrono::milliseconds>(end - Clock::now());
      if (left.count() <= 0 || !wait_for(POLLIN, left)) return std::nullopt;
    } else if (status != CURLE_OK || size == 0) {
      // ActiveMQ may close on a refused login before it has sent the reason.
      throw Error("lost the connection to {}{}", address_,
                  logged_in_ ? "" : " at the login; check the user and password");
    }
    parser_.append({chunk.data(), size});
  }
}

StompFrame StompConnection::answer() {
  std::optional<StompFrame> frame = receive(timeout_);
  if (!frame) throw Error("{} did not answer in time; see --timeout", address_);
  return std::move(*frame);
}

}  // namespace rabbitmq_graph
