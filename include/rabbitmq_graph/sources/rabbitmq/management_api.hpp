#pragma once

#include <functional>
#include <string>

#include "rabbitmq_graph/io/http.hpp"
#include "rabbitmq_graph/io/url.hpp"
#include "rabbitmq_graph/parse/json_document.hpp"
#include "rabbitmq_graph/sources/source_options.hpp"

namespace rabbitmq_graph {

/// RabbitMQ's management API, at the URL and with the credentials that the options and the environment give.
/// Paths are relative to `/api/`, with names percent-encoded. Failures throw Error with advice.
class ManagementApi {
 public:
  using Handler = std::function<void(const Document& reply)>;
  using Refusal = std::function<void(long status)>;

  explicit ManagementApi(const SourceOptions& options);

  /// Handlers run inside `wait`. With `on_refusal`, the API's own 400, 401 (but for a failed login), 403
  /// and 404 go there in place of an Error.
  void enqueue(const std::string& path, Handler on_reply, Refusal on_refusal = {});
  void wait();

  /// Null if the broker answers 404.
  Json get(const std::string& path);
  void put(const std::string& path, const Json& body);

  const Url& url() const { return url_; }
  const Credentials& credentials() const { return credentials_; }

 private:
  void send(HttpRequest request, Handler on_reply, Refusal on_refusal);
  [[noreturn]] void fail(const HttpReply& reply) const;

  Url url_;
  std::string base_;
  Credentials credentials_;
  HttpClient http_;
};

}  // namespace rabbitmq_graph
