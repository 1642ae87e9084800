#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <stdexcept>
#include <string>
#include <thread>

/// Answers every HTTP request on a loopback port with one body, for as long as it lives.
class EchoServer {
 public:
  explicit EchoServer(const std::string& body)
      : reply_("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: " + std::to_string(body.size()) +
               "\r\n\r\n" + body) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address;
    auto* any = reinterpret_cast<sockaddr*>(&address);
    if (::bind(socket_, any, size) != 0 || ::listen(socket_, 32) != 0 ||
        ::getsockname(socket_, any, &size) != 0) {
      throw std::runtime_error("no free port");
    }
    url_ = "http://127.0.0.1:" + std::to_string(ntohs(address.sin_port));
    thread_ = std::thread([this] { serve(); });
  }

  ~EchoServer() {
    ::shutdown(socket_, SHUT_RDWR);
    thread_.join();
    ::close(socket_);
  }

  const std::string& url() const { return url_; }

 private:
  void serve() const {
    std::array<char, 8192> request{};
    for (int client = 0; (client = ::accept(socket_, nullptr, nullptr)) >= 0; ::close(client)) {
      if (::recv(client, request.data(), request.size(), 0) > 0)
        ::send(client, reply_.data(), reply_.size(), MSG_NOSIGNAL);
    }
  }

  int socket_ = ::socket(AF_INET, SOCK_STREAM, 0);
  std::string reply_;
  std::string url_;
  std::thread thread_;
};
