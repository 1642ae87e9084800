#include "rabbitmq_graph/sources/rabbitmq/management_api.hpp"

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

Url url_of(const SourceOptions& options) {
  const char* named_by = options.url.empty() ? "RABBITMQ_API_URI" : "--url";
  const auto url = parse_url(
      options.url.empty() ? environment("RABBITMQ_API_URI").value_or("http://localhost:15672") : options.url);
  if (!url || url->host.empty()) {
    throw Error(
        "{} is not a URL like http://user:password@host:15672; percent-encode a password's special "
        "characters, or put it in RABBITMQ_API_PASSWORD",
        named_by);
  }
  if (url->scheme == "amqp" || url->scheme == "amqps") {
    throw Error("{} is an AMQP address; give the management API's instead, probably {}", named_by,
                url->scheme == "amqp" ? "http://" + url->host + ":15672" : "https://" + url->host + ":15671");
  }
  if (url->scheme != "http" && url->scheme != "https")
    throw Error("{} must start with http:// or https://", named_by);
  return *url;
}

/// Takes the prefix alone from `/prefix/api/queues`, `/prefix/index.html` and the like.
std::string base_of(const Url& url) {
  const Pattern ending(
      R"((?:/api(?:/(?:overview|definitions|queues|exchanges|bindings|vhosts)(?:/.*)?)?)?(?:/index\.html)?/*$)");
  return url.origin() + ending.replace(url.path, "") + "/api/";
}

Credentials credentials_of(const Url& url) {
  const auto password = environment("RABBITMQ_API_PASSWORD");
  if (url.user) return {*url.user, url.password.value_or(password.value_or("guest"))};
  if (const auto token = environment("RABBITMQ_API_TOKEN")) return {.token = std::string(trim(*token))};
  return {environment("RABBITMQ_API_USER").value_or("guest"), password.value_or("guest")};
}

/// The API's own account of an error; null if the body is someone else's.
Json problem_in(const HttpReply& reply) {
  Json body = Json::parse(reply.body.substr(0, 4096), nullptr, false);
  return member(body, "error").is_string() ? body : Json();
}

std::string reason_in(const HttpReply& reply) {
  const Json problem = problem_in(reply);
  const Json& reason = member(problem, "reason");
  return reason.is_string() ? std::string(trim(reason.get<std::string>())) : "";
}

bool login_failed(const HttpReply& reply) {
  const std::string reason = lower_case(reason_in(reply));
  return reply.status == 401 &&
         (member(problem_in(reply), "error") != "not_authorised" || reason == "login failed" ||
          reason == "not management user" || reason.find("localhost") != std::string::npos);
}

/// LavinMQ ends a list here without a word, unless it is asked for the next page.
constexpr std::size_t lavinmq_page_size = 10'000;

}  // namespace

struct ManagementApi::Listing {
  std::string path;
  RowHandler on_row;
  std::function<void()> then;

  std::string with(std::string_view query) const {
    return fmt::format("{}{}{}", path, path.find('?') == std::string::npos ? '?' : '&', query);
  }

  /// Returns the top level, and whether more rows may follow.
  std::pair<Json, bool> read(const Document& reply, std::string_view rows_key) const {
    std::size_t count = 0;
    Json top = for_each_row(reply, [&](std::string_view section, const Json& row) {
      if (section != rows_key) return;
      ++count;
      on_row(row);
    });
    return {std::move(top), count == lavinmq_page_size};
  }
};

ManagementApi::ManagementApi(const SourceOptions& options)
    : url_(url_of(options)),
      base_(base_of(url_)),
      credentials_(credentials_of(url_)),
      http_(options.transport, credentials_) {}

void ManagementApi::fail(const HttpReply& reply) const {
  const std::string reason = reason_in(reply);
  const std::string who =
      credentials_.token.empty() ? fmt::format("user \"{}\"", credentials_.user) : "the token";
  const std::string place = without_credentials(reply.url);
  if (reason == "Not management user") {
    throw Error("{} may not use the management API at {}; give it the monitoring tag", who, url_.origin());
  }
  if (login_failed(reply)) {
    throw Error("{} refused the login of {}{}; check {}", url_.origin(), who,
                reason.find("localhost") == std::string::npos ? "" : " (it may only log in from localhost)",
                credentials_.token.empty()
                    ? "the user and password, in the URL or in RABBITMQ_API_USER and RABBITMQ_API_PASSWORD"
                    : "RABBITMQ_API_TOKEN");
  }
  if (reply.status == 401 || reply.status == 403) {
    throw Error("{} may not use {} (HTTP {}); check its tags and its permissions on the vhost", who, place,
                reply.status);
  }
  if (reply.status >= 500)
    throw Error("{} failed with HTTP {}; try again, or see the broker's log", place, reply.status);
  if (!reason.empty() && reply.status != 404)
    throw Error("{} answered HTTP {}: {}", place, reply.status, reason);
  throw Error(
      "{} is not RabbitMQ's management API (HTTP {}); check the port, usually 15672, and any path prefix",
      base_, reply.status);
}

void ManagementApi::send(HttpRequest request, Handler on_reply, Refusal on_refusal) {
  http_.enqueue(std::move(request),
                [this, on_reply = std::move(on_reply), on_refusal = std::move(on_refusal)](HttpReply& reply) {
                  const std::string_view start = trim(std::string_view(reply.body).substr(0, 64));
                  const bool is_json = start.starts_with('[') || start.starts_with('{');
                  if ((reply.status == 200 && is_json) || reply.status == 201 || reply.status == 204) {
                    return on_reply({without_credentials(reply.url), std::move(reply.body)});
                  }
                  const bool refused = reply.status >= 400 && reply.status <= 406 && !login_failed(reply);
                  if (!refused || !on_refusal) fail(reply);
                  on_refusal(reply.status);
                });
}

void ManagementApi::enqueue(const std::string& path, Handler on_reply, Refusal on_refusal) {
  send({base_ + path}, std::move(on_reply), std::move(on_refusal));
}

void ManagementApi::list(const std::string& path, RowHandler on_row, const Refusal& on_refusal,
                         std::function<void()> then) {
  const Listing listing{path, std::move(on_row), then ? std::move(then) : [] {}};
  const auto read = [this, listing](const Document& reply) { read_list(listing, reply); };
  // An empty sort order spares RabbitMQ a quarter of its work on a long list. Some LavinMQs refuse it, so any
  // refusal that the caller does not expect is put to the plain request.
  enqueue(listing.with("sort="), read, [=, this](long status) {
    if (status != 400 && on_refusal) return on_refusal(status);
    enqueue(path, read, on_refusal);
  });
}

void ManagementApi::read_list(const Listing& listing, const Document& reply) {
  const auto [top, may_go_on] = listing.read(reply, "");
  if (!top.is_array())
    throw Error("{} is not RabbitMQ's management API: its reply is not a list; check the URL", reply.name);
  may_go_on ? request_page(listing, 2) : listing.then();
}

/// A RabbitMQ that happens to have just so many rows refuses such a page, or sends the plain list again.
void ManagementApi::request_page(const Listing& listing, int page) {
  enqueue(
      listing.with(fmt::format("page={}&page_size={}", page, lavinmq_page_size)),
      [=, this](const Document& reply) {
        listing.read(reply, "items").second ? request_page(listing, page + 1) : listing.then();
      },
      [listing](long) { listing.then(); });
}

void ManagementApi::wait() { http_.wait(); }

Json ManagementApi::get(const std::string& path) {
  Json result;
  enqueue(
      path, [&](const Document& reply) { result = parse_json(reply); },
      [&](long status) {
        if (status != 404) fail({status, R"({"error":"not_authorised"})", base_ + path});
      });
  wait();
  return result;
}

void ManagementApi::put(const std::string& path, const Json& body) {
  send({base_ + path, "PUT", {"Content-Type: application/json"}, body.dump()}, [](const Document&) {}, {});
  wait();
}

}  // namespace rabbitmq_graph
