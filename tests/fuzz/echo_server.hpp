#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>

/// Answers every HTTP request on a loopback port with the body that it was last given.
class EchoServer {
 public:
  EchoServer() {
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

  /// Returns its URL.
  const std::string& answering(const std::string& body) {
    const std::lock_guard lock(mutex_);
    reply_ = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: " + std::to_string(body.size()) +
             "\r\n\r\n" + body;
    return url_;
  }

 private:
  void serve() {
    std::array<char, 8192> request{};
    for (int client = 0; (client = ::accept(socket_, nullptr, nullptr)) >= 0; ::close(client)) {
      if (::recv(client, request.data(), request.size(), 0) <= 0) continue;
      const std::lock_guard lock(mutex_);

      ::send(client, reply_.data(), reply_.size(), MSG_NOSIGNAL);
    }
  }

  int socket_ = ::socket(AF_INET, SOCK_STREAM, 0);
  std::mutex mutex_;
  std::string reply_;
  std::string url_;
  std::thread thread_;
};
