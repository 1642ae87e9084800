#include "tap/rabbitmq_address.hpp"

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/terminal.hpp"

namespace rabbitmq_graph {

std::optional<Url> given_amqp_url(const TapOptions& options) {
  const auto text = options.amqp_url.empty() ? environment("RABBITMQ_URI") : options.amqp_url;
  if (!text) return std::nullopt;
  std::optional<Url> url = parse_url(*text);
  if (!url || (url->scheme != "amqp" && url->scheme != "amqps")) {
    throw Error(
        "{} must read amqp://user:password@host:5672/vhost, or amqps://...; percent-encode any @, / or # in "
        "the password",
        options.amqp_url.empty() ? "RABBITMQ_URI" : "--amqp-url");
  }
  if (url->host.empty()) url->host = "localhost";
  return url;
}

Url amqp_url_beside(ManagementApi& api) {
  const bool is_secure = api.url().scheme == "https";
  Url url{.scheme = is_secure ? "amqps" : "amqp", .host = api.url().host};
  const Json overview = api.get("overview");
  for (const Json& listener : member(overview, "listeners")) {
    if (text_of(listener, "protocol") == (is_secure ? "amqp/ssl" : "amqp") &&
        text_of(listener, "node") == text_of(overview, "node")) {
      url.port = std::to_string(integer_of(listener, "port"));
    }
  }
  return url;
}

}  // namespace rabbitmq_graph
