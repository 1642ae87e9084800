#pragma once

#include <curl/curl.h>

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "io/proxy.hpp"
#include "rabbitmq_graph/io/http.hpp"

namespace rabbitmq_graph {

/// One attempt at one request, for HttpClient.
class HttpTransfer {
 public:
  /// The request must outlive the transfer.
  HttpTransfer(const HttpRequest& request, const TransportOptions& options, const Credentials& credentials,
               CURLSH* share);
  HttpTransfer(HttpTransfer&&) = delete;

  CURL* handle() const { return handle_.get(); }

  /// Whether it ended in a way that a restarting server or a proxy explains.
  bool failed_in_passing(CURLcode result) const;

  /// Throws Error, with advice, unless a whole reply came.
  HttpReply finish(CURLcode result);

  /// Where the reply redirects to. Throws Error if that is another origin.
  std::optional<std::string> redirect() const;

  const std::optional<Proxy>& proxy() const { return proxy_; }

 private:
  static std::size_t receive(char* data, std::size_t, std::size_t size, void* self);
  void set_body();
  long status() const;
  bool may_be_refused_by_proxy() const;
  std::string advice(CURLcode result) const;

  const HttpRequest& request_;
  double timeout_seconds_;
  std::optional<Proxy> proxy_;
  std::string body_;
  bool too_large_ = false;
  std::array<char, CURL_ERROR_SIZE> message_{};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr, curl_slist_free_all};
  std::unique_ptr<curl_mime, decltype(&curl_mime_free)> form_{nullptr, curl_mime_free};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace rabbitmq_graph
