#include "io/proxy.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::string_view this_machine = "localhost,127.0.0.0/8,0.0.0.0,::1,::,::ffff:127.0.0.0/104";

/// Without the brackets of an IPv6 address, and without dots at its ends.
std::string bare_host(std::string_view host) {
  host.remove_prefix(std::min(host.find_first_not_of("*.["), host.size()));
  return lower_case(host.substr(0, host.find_last_not_of(".]") + 1));
}

/// As a string of 0 and 1; empty for a name.
std::string bits_of(const std::string& address) {
  std::array<unsigned char, 16> bytes{};
  const bool is_v6 = address.find(':') != std::string::npos;
  if (::inet_pton(is_v6 ? AF_INET6 : AF_INET, address.c_str(), bytes.data()) != 1) return "";
  return fmt::format("{:08b}", fmt::join(bytes.begin(), bytes.begin() + (is_v6 ? 16 : 4), ""));
}

bool covers(std::string_view entry, const std::string& host) {
  const std::size_t slash = std::min(entry.find('/'), entry.size());
  const std::string name = bare_host(entry.substr(0, slash));
  const std::string address = bits_of(host);
  if (address.empty()) return !name.empty() && (host == name || host.ends_with("." + name));
  std::size_t length = address.size();
  if (slash < entry.size()) std::from_chars(entry.data() + slash + 1, entry.data() + entry.size(), length);
  const std::string range = bits_of(name);
  return range.size() == address.size() && range.compare(0, length, address, 0, length) == 0;
}

}  // namespace

bool is_listed(std::string_view host, std::string_view list) {
  const std::string entries = replace_all(list, " ", ",");
  return std::ranges::any_of(split(entries, ','), [name = bare_host(host)](std::string_view entry) {
    return entry == "*" || covers(entry, name);
  });
}

std::optional<Proxy> proxy_for(const Url& url) {
  const std::string exceptions = environment("no_proxy").value_or(environment("NO_PROXY").value_or(""));
  if (is_listed(url.host, this_machine) || is_listed(url.host, exceptions)) return std::nullopt;
  // Like curl, we do not read HTTP_PROXY, which a web server sets from a request's header.
  const bool is_secure = url.scheme == "https";
  for (const char* variable : {is_secure ? "https_proxy" : "http_proxy",
                               is_secure ? "HTTPS_PROXY" : "http_proxy", "all_proxy", "ALL_PROXY"}) {
    const auto value = environment(variable);
    if (!value) continue;
    const auto parsed = parse_url(*value);
    return Proxy{*value, parsed ? fmt::format("the proxy {} (from {})", parsed->origin(), variable)
                                : fmt::format("the proxy in {}", variable)};
  }
  return std::nullopt;
}

}  // namespace rabbitmq_graph
