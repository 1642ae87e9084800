#pragma once

#include <functional>
#include <string>

#include "rabbitmq_graph/io/http.hpp"
#include "rabbitmq_graph/parse/json_document.hpp"
#include "rabbitmq_graph/sources/source_options.hpp"
#include "rabbitmq_graph/support/url.hpp"

namespace rabbitmq_graph {

/// RabbitMQ's management API, at the URL and with the credentials that the options and the environment give.
/// Paths are relative to `/api/`, with names percent-encoded. Failures throw Error with advice.
class ManagementApi {
 public:
  using Handler = std::function<void(const Document& reply)>;
  using Refusal = std::function<void(long status)>;
  using RowHandler = std::function<void(const Json& row)>;

  /// For a list that a broker or an account may well lack.
  static void ignore_refusal(long /*status*/) {}

  explicit ManagementApi(const SourceOptions& options);

  /// Handlers run inside `wait`. With `on_refusal`, the API's own 400, 401 (but for a failed login), 403
  /// and 404 go there in place of an Error.
  void enqueue(const std::string& path, Handler on_reply, Refusal on_refusal = {});

  /// The same for a list, whose rows come in no particular order. `then` runs after the last.
  void list(const std::string& path, RowHandler on_row, const Refusal& on_refusal = {},
            std::function<void()> then = {});

  void wait();

  /// Null if the broker answers 404.
  Json get(const std::string& path);
  void put(const std::string& path, const Json& body);

  const Url& url() const { return url_; }
  const Credentials& credentials() const { return credentials_; }

 private:
  struct Listing;

  void read_list(const Listing& listing, const Document& reply);
  void request_page(const Listing& listing, int page);
  void send(HttpRequest request, Handler on_reply, Refusal on_refusal);
  [[noreturn]] void fail(const HttpReply& reply) const;

  Url url_;
  std::string base_;
  Credentials credentials_;
  HttpClient http_;
};

}  // namespace rabbitmq_graph
