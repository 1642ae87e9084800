#include "rabbitmq_graph/sources/activemq/jolokia.hpp"

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

Url checked_url(const std::string& text) {
  const auto url = parse_http_url(text);
  if (!url) {
    throw Error(
        "--activemq-url must be the web console's address, as in http://user:password@host:8161; "
        "percent-encode any @, / or # in the password");
  }
  return *url;
}

/// The path may be the endpoint's own, a page of the web console, or a proxy's prefix.
std::string endpoint(const Url& url) {
  if (const auto own = Pattern("^.*/jolokia(?=/|$)").groups(url.path))
    return url.origin() + own->front() + "/";
  return url.origin() + Pattern(R"((?:/admin(?:/.*)?|/index\.html|/api/?|/)$)").replace(url.path, "") +
         "/api/jolokia/";
}

Credentials login(const Url& url) {
  const Credentials given = activemq_credentials(url);
  return given.user.empty() ? Credentials{"admin", "admin"} : given;
}

void require_success(const HttpReply& reply) {
  if (reply.status == 401) {
    throw Error("{} refused the login; put an account in the URL, or in ACTIVEMQ_USER and ACTIVEMQ_PASSWORD",
                reply.url);
  }
  if (reply.status == 403) {
    throw Error("{} refused the account; recent ActiveMQ releases open Jolokia to administrators only",
                reply.url);
  }
  if (reply.status != 200 || !trim(reply.body).starts_with('{')) {
    throw Error("{} is not a Jolokia endpoint (HTTP {}); ActiveMQ's is /api/jolokia/ on port 8161", reply.url,
                reply.status);
  }
}

/// Jolokia sends its own failures with HTTP status 200.
void require_value(const Json& answer, const std::string& url) {
  const std::int64_t status = integer_of(answer, "status");
  if (status == 404) {
    throw Error("{} lists no ActiveMQ Classic broker; it needs useJmx=\"true\", and Artemis is not supported",
                url);
  }
  if (status != 200 || !member(answer, "value").is_object()) {
    throw Error("{} answered with Jolokia status {}: {}", url, status, text_of(answer, "error", "no MBeans"));
  }
}

bool is_forbidden(const HttpReply& reply) {
  constexpr std::size_t longest_failure = 1U << 16U;
  return reply.status == 403 || (reply.body.size() < longest_failure &&
                                 member(Json::parse(reply.body, nullptr, false), "status") == 403);
}

Bean bean_named(std::string_view name) {
  Bean bean;
  for (const std::string_view part : split(name.substr(name.find(':') + 1), ',')) {
    const std::size_t equals = part.find('=');
    bean.keys.emplace(part.substr(0, equals), part.substr(equals + 1));
  }
  return bean;
}

}  // namespace

std::string_view Bean::key(std::string_view name) const {
  const auto found = keys.find(name);
  return found == keys.end() ? std::string_view() : found->second;
}

Credentials activemq_credentials(const Url& url) {
  return {url.user ? *url.user : environment("ACTIVEMQ_USER").value_or(""),
          url.password ? *url.password : environment("ACTIVEMQ_PASSWORD").value_or("")};
}

Jolokia::Jolokia(const SourceOptions& options)
    : url_(checked_url(options.activemq_url)), http_(options.transport, login(url_)) {}

std::vector<Bean> Jolokia::read(std::vector<std::string> attributes) {
  attributes.emplace_back("BrokerName");
  const Json request{{"type", "read"},
                     {"mbean", "org.apache.activemq:type=Broker,*"},
                     {"attribute", attributes},
                     {"config", {{"ignoreErrors", true}}}};
  const auto ask = [&](const Url& origin) {
    return http_.send({.url = endpoint(url_),
                       .method = "POST",
                       .headers = {"Content-Type: application/json", "Origin: " + origin.origin()},
                       .body = request.dump()});
  };
  HttpReply reply = ask(url_);
  // Behind a proxy that ends TLS, Jolokia gets plain HTTP, and over that it refuses a secure origin.
  if (url_.scheme == "https" && is_forbidden(reply))
    reply = ask({.scheme = "http", .host = url_.host, .port = url_.port});
  require_success(reply);
  Json answer = parse_json({reply.url, std::move(reply.body)});
  require_value(answer, reply.url);

  std::vector<Bean> beans;
  std::map<std::string, std::string, std::less<>> true_names;
  for (auto& [name, values] : answer["value"].get_ref<Json::object_t&>()) {
    Bean& bean = beans.emplace_back(bean_named(name));
    bean.attributes = std::move(values);
    bean.broker = bean.key("brokerName");
    if (bean.keys.size() == 2) true_names[bean.broker] = text_of(bean.attributes, "BrokerName", bean.broker);
  }
  for (Bean& bean : beans) {
    if (const auto found = true_names.find(bean.broker); found != true_names.end())
      bean.broker = found->second;
    if (bean.broker.empty()) throw Error("{} lists an MBean without a broker's name", reply.url);
  }
  return beans;
}

}  // namespace rabbitmq_graph
