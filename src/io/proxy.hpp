#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rabbitmq_graph/support/url.hpp"

namespace rabbitmq_graph {

struct Proxy {
  std::string url;          ///< May hold a password.
  std::string description;  ///< For errors: `the proxy HOST:PORT (from http_proxy)`.
};

/// The proxy that curl's variables name for a URL; never one for this machine. We choose it ourselves, since
/// curl before 8.7 does not tell whether it used one.
std::optional<Proxy> proxy_for(const Url& url);

/// Whether a list in the manner of `no_proxy` covers a host: by its name, a domain, an address or a range.
bool is_listed(std::string_view host, std::string_view list);

}  // namespace rabbitmq_graph
