#include "io/http_transfer.hpp"

#include <algorithm>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/limits.hpp"
#include "rabbitmq_graph/io/tls.hpp"
#include "rabbitmq_graph/support/url.hpp"

namespace rabbitmq_graph {
namespace {

constexpr double connect_seconds = 15;

std::optional<Url> server_of(const std::string& url) {
  return parse_url(url.substr(0, url.find_first_of("/?#", url.find("://") + 3)));
}

std::string origin_of(const std::string& url) {
  auto parsed = server_of(url);
  if (!parsed) return "an unreadable address";
  if (parsed->port == (parsed->scheme == "https" ? "443" : "80")) parsed->port.clear();
  return parsed->origin();
}

long milliseconds(double seconds) { return std::max(1L, static_cast<long>(seconds * 1000)); }

void set_login(CURL* curl, const Credentials& credentials) {
  if (!credentials.token.empty()) {
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, credentials.token.c_str());
  } else if (!credentials.user.empty() || !credentials.password.empty()) {
    curl_easy_setopt(curl, CURLOPT_USERNAME, credentials.user.c_str());
    curl_easy_setopt(curl, CURLOPT_PASSWORD, credentials.password.c_str());
  }
}

}  // namespace

HttpTransfer::HttpTransfer(const HttpRequest& request, const TransportOptions& options,
                           const Credentials& credentials, CURLSH* share)
    : request_(request), timeout_seconds_(options.timeout_seconds) {
  if (!request.url.starts_with("http://") && !request.url.starts_with("https://")) {
    throw Error("{} must start with http:// or https://", without_credentials(request.url));
  }
  if (const auto server = server_of(request.url)) proxy_ = proxy_for(*server);
  CURL* curl = handle();
  curl_easy_setopt(curl, CURLOPT_PROXY, proxy_ ? proxy_->url.c_str() : "");
  curl_easy_setopt(curl, CURLOPT_NOPROXY, "");
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "rabbitmq-graph");
  curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "gzip");
  curl_easy_setopt(curl, CURLOPT_SHARE, share);
  curl_easy_setopt(curl, CURLOPT_COOKIEFILE, "");
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  // Lets through the greeting of a server that speaks something else, so that the error can name it.
  curl_easy_setopt(curl, CURLOPT_HTTP09_ALLOWED, 1L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, milliseconds(timeout_seconds_));
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS,
                   milliseconds(std::min(timeout_seconds_, connect_seconds)));
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, message_.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, this);
  set_tls(curl, options);
  set_login(curl, credentials);
  for (const auto& header : request.headers)
    headers_.reset(curl_slist_append(headers_.release(), header.c_str()));
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers_.get());
  set_body();
}

void HttpTransfer::set_body() {
  if (!request_.form.empty()) {
    form_.reset(curl_mime_init(handle()));
    for (const auto& field : request_.form) {
      curl_mimepart* part = curl_mime_addpart(form_.get());
      curl_mime_name(part, field.name.c_str());
      curl_mime_data(part, field.data.data(), field.data.size());
      if (!field.filename.empty()) curl_mime_filename(part, field.filename.c_str());
    }
    curl_easy_setopt(handle(), CURLOPT_MIMEPOST, form_.get());
  } else if (request_.method != "GET") {
    curl_easy_setopt(handle(), CURLOPT_CUSTOMREQUEST, request_.method.c_str());
    curl_easy_setopt(handle(), CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body.size()));
    curl_easy_setopt(handle(), CURLOPT_POSTFIELDS, request_.body.data());
  }
}

std::size_t HttpTransfer::receive(char* data, std::size_t, std::size_t size, void* self) {
  auto& transfer = *static_cast<HttpTransfer*>(self);
  transfer.too_large_ = transfer.body_.size() + size > max_input_bytes;
  if (transfer.too_large_) return 0;
  transfer.body_.append(data, size);
  return transfer.body_.starts_with("AMQP") ? 0 : size;
}

long HttpTransfer::status() const {
  long code = 0;
  curl_easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &code);
  return code;
}

bool HttpTransfer::failed_in_passing(CURLcode result) const {
  if (result == CURLE_OK) return status() >= 502 && status() <= 504;
  return result == CURLE_RECV_ERROR || result == CURLE_SEND_ERROR || result == CURLE_GOT_NOTHING ||
         result == CURLE_PARTIAL_FILE || result == CURLE_HTTP2_STREAM;
}

/// Over HTTPS a proxy cannot answer in the server's place, and the servers that we read refuse in JSON.
bool HttpTransfer::may_be_refused_by_proxy() const {
  return proxy_ && request_.url.starts_with("http:") &&
         (status() == 407 || ((status() == 403 || status() >= 500) && !body_.starts_with('{')));
}

std::string HttpTransfer::advice(CURLcode result) const {
  const bool is_about_certificates = result == CURLE_PEER_FAILED_VERIFICATION ||
                                     result == CURLE_SSL_CACERT_BADFILE || result == CURLE_SSL_CERTPROBLEM;
  if (proxy_ && !is_about_certificates) return "check the proxy, or add the host to no_proxy";
  const bool secure = request_.url.starts_with("https:");
  switch (result) {
    case CURLE_COULDNT_CONNECT: return "check the host and port, and that the server is running";
    case CURLE_COULDNT_RESOLVE_HOST: return "check the host's name";
    case CURLE_OPERATION_TIMEDOUT:
      return fmt::format("check the address, or raise --timeout (now {} s)", timeout_seconds_);
    case CURLE_PEER_FAILED_VERIFICATION:
      return "name the server's CA with --cacert, or skip the check with --insecure";
    case CURLE_SSL_CACERT_BADFILE: return "check --cacert";
    case CURLE_SSL_CERTPROBLEM: return "check --cert and --key";
    case CURLE_PARTIAL_FILE: return "the reply was cut short; try again";
    default:
      return secure ? "check that the port speaks HTTPS, and whether it wants --cert and --key"
                    : "check that the port speaks plain HTTP, and not HTTPS or AMQP";
  }
}

HttpReply HttpTransfer::finish(CURLcode result) {
  const std::string origin = origin_of(request_.url) + (proxy_ ? " through " + proxy_->description : "");
  if (too_large_) throw Error("a reply from {} is larger than the limit of {} MiB", origin, max_input_mib);
  if (body_.starts_with("AMQP")) {
    throw Error(
        "{} is an AMQP port; give the HTTP port instead (RabbitMQ's management API is usually on 15672)",
        origin);
  }
  if (result != CURLE_OK) {
    // curl's account of a malformed proxy quotes it, password and all.
    const bool may_quote_proxy = result == CURLE_COULDNT_RESOLVE_PROXY;
    const std::string cause = result == CURLE_COULDNT_CONNECT ? "connection refused or host unreachable"
                              : message_[0] != '\0' && !may_quote_proxy ? message_.data()
                                                                        : curl_easy_strerror(result);
    throw Error("cannot read from {}: {}; {}", origin, cause, advice(result));
  }
  if (may_be_refused_by_proxy())
    throw Error("cannot read from {}: HTTP {}; {}", origin, status(), advice(result));
  if (status() == 0) throw Error("{} does not answer in HTTP; {}", origin, advice(result));
  return {status(), std::move(body_), request_.url};
}

std::optional<std::string> HttpTransfer::redirect() const {
  const char* location = nullptr;
  curl_easy_getinfo(handle(), CURLINFO_REDIRECT_URL, &location);
  if (location == nullptr) return std::nullopt;
  if (origin_of(location) != origin_of(request_.url)) {
    throw Error(
        "{} redirects to {}, and credentials never follow to another origin; give that address if you trust "
        "it",
        origin_of(request_.url), origin_of(location));
  }
  return location;
}

}  // namespace rabbitmq_graph
