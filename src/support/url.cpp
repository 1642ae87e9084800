#include "rabbitmq_graph/support/url.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <memory>

namespace rabbitmq_graph {
namespace {

constexpr auto npos = std::string_view::npos;

std::string take(char* text, std::size_t size) {
  std::string copy(text, size);
  curl_free(text);
  return copy;
}

std::string part_of(CURLU* url, CURLUPart part) {
  char* text = nullptr;
  return curl_url_get(url, part, &text, 0) == CURLUE_OK ? take(text, std::char_traits<char>::length(text))
                                                        : "";
}

/// `rest` follows the scheme. An unencoded password may hold any character, so everything up to the last `@`
/// goes, unless that `@` is in the value of a query.
std::string_view address_in(std::string_view rest) {
  const std::size_t query = rest.find('?');
  const std::size_t value = query == npos ? npos : rest.find('=', query);
  std::size_t at = rest.rfind('@');
  if (at != npos && at > value && parse_url(rest.substr(0, query))) at = rest.rfind('@', query);
  if (at != npos) rest.remove_prefix(at + 1);
  return rest.substr(0, rest.find('?'));
}

}  // namespace

std::string Url::origin() const { return scheme + "://" + host + (port.empty() ? "" : ":" + port); }

std::optional<Url> parse_url(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
  text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  std::string_view scheme = "http";
  if (const auto end = text.find("://"); end != npos && end == text.find_first_of(":/@")) {
    scheme = text.substr(0, end);
    text.remove_prefix(end + 3);
  }
  std::string_view authority = text.substr(0, text.find_first_of("/?#"));
  // The management page's own links hold names after "/#/".
  const std::string_view rest = text.substr(0, text.find("/#/", authority.size())).substr(authority.size());
  if (rest.find('@') != npos) return std::nullopt;

  Url url;
  if (const auto at = authority.rfind('@'); at != npos) {
    const std::string_view login = authority.substr(0, at);
    const auto colon = login.find(':');
    url.user = percent_decode(login.substr(0, colon));
    if (colon != npos) url.password = percent_decode(login.substr(colon + 1));
    authority.remove_prefix(at + 1);
  }
  // curl wants a host, which an AMQP URI need not have.
  const bool hostless = authority.empty() || authority.starts_with(':');
  const std::string address =
      std::string(scheme).append(hostless ? "://x" : "://").append(authority).append(rest);
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  if (curl_url_set(parsed.get(), CURLUPART_URL, address.c_str(),
                   CURLU_NON_SUPPORT_SCHEME | CURLU_ALLOW_SPACE) != CURLUE_OK) {
    return std::nullopt;
  }
  url.scheme = part_of(parsed.get(), CURLUPART_SCHEME);
  url.host = hostless ? "" : part_of(parsed.get(), CURLUPART_HOST);
  url.port = part_of(parsed.get(), CURLUPART_PORT);
  url.path = rest.starts_with('/') ? part_of(parsed.get(), CURLUPART_PATH) : "";
  url.query = part_of(parsed.get(), CURLUPART_QUERY);
  return url;
}

std::string without_credentials(std::string_view text) {
  std::size_t start = text.find("://");
  if (start == npos) return std::string(text.find(':') < text.rfind('@') ? address_in(text) : text);
  std::string safe(text.substr(0, start + 3));
  text.remove_prefix(start + 3);
  // A further URL starts after a separator; any other "://" may be part of a password.
  for (std::size_t from = 0; (start = text.find("://", from)) != npos;) {
    const std::size_t separator = text.find_last_not_of("abcdefghijklmnopqrstuvwxyz+", start - 1);
    from = start + 3;
    if (start == 0 || separator == npos || std::string_view(", (\"").find(text[separator]) == npos) continue;
    safe.append(address_in(text.substr(0, separator))).append(text.substr(separator, from - separator));
    text.remove_prefix(from);
    from = 0;
  }
  return safe.append(address_in(text));
}

std::string percent_encode(std::string_view text) {
  if (text.empty()) return {};
  char* encoded = curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size()));
  return take(encoded, std::char_traits<char>::length(encoded));
}

std::string percent_decode(std::string_view text) {
  if (text.empty()) return {};
  int size = 0;
  char* decoded = curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &size);
  return take(decoded, static_cast<std::size_t>(size));
}

std::optional<Url> parse_http_url(std::string_view text) {
  auto url = parse_url(text);
  return url && !url->host.empty() && (url->scheme == "http" || url->scheme == "https") ? url : std::nullopt;
}

std::string vhost_in(const Url& url) {
  return url.path.size() > 1 ? percent_decode(url.path.substr(1)) : "/";
}

}  // namespace rabbitmq_graph
