#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rabbitmq_graph {

struct Url {
  std::string scheme;
  std::optional<std::string> user;      ///< Decoded.
  std::optional<std::string> password;  ///< Decoded.
  std::string host;                     ///< May be empty, as in `amqp://`.
  std::string port;                     ///< Empty for the scheme's own.
  std::string path;                     ///< As written; empty if there is none.
  std::string query;                    ///< As written.

  /// `scheme://host:port`, which is safe to print.
  std::string origin() const;
};

/// Parses a URL of any scheme; one without is http. Nothing if it is malformed, which includes a password
/// that should have been percent-encoded: never print text that did not parse.
std::optional<Url> parse_url(std::string_view text);

/// `text` with the credentials and the query of every URL in it removed, however malformed they are.
std::string without_credentials(std::string_view text);

std::string percent_encode(std::string_view text);
std::string percent_decode(std::string_view text);

/// Nothing unless it is an http or https URL with a host.
std::optional<Url> parse_http_url(std::string_view text);

/// The vhost that an AMQP URL names, which is `/` unless it has a path.
std::string vhost_in(const Url& url);

}  // namespace rabbitmq_graph
