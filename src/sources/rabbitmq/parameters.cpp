#include "sources/rabbitmq/parameters.hpp"

#include <array>

#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/support/url.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::array<std::string_view, 14> kept_settings{
    "src-uri",  "src-queue",  "src-exchange",  "src-exchange-key",  "src-address",
    "dest-uri", "dest-queue", "dest-exchange", "dest-exchange-key", "dest-address",
    "uri",      "exchange",   "queue",         "max-hops"};

/// AMQP 1.0 names the vhost in the query, which goes with the credentials, so it is moved to the path.
std::string safe_uri(const std::string& uri) {
  static const Pattern vhost_in_query(R"([?&]hostname=vhost(?::|%3[Aa])([^&#]+))");
  const std::string safe = without_credentials(uri);
  const auto vhost = vhost_in_query.groups(uri);
  const auto url = vhost ? parse_url(safe) : std::nullopt;
  return url ? url->origin() + "/" + percent_encode(percent_decode((*vhost)[1])) : safe;
}

/// `separator` is what the row has in place of the dashes in a key.
Arguments link_settings(const Json& row, const char* separator = "-") {
  Arguments settings;
  for (const auto key : kept_settings) {
    const Json& value = member(row, replace_all(key, "-", separator));
    if (value.is_null() || (value.is_array() && value.empty())) continue;
    if (!key.ends_with("uri")) {
      settings.emplace(key,
                       Value{value.is_string() ? value.get<std::string>() : value.dump(), value.is_string()});
      continue;
    }
    std::vector<std::string> uris;
    for (const auto& uri : value) uris.push_back(uri.is_string() ? safe_uri(uri.get<std::string>()) : "");
    settings.emplace(key, Value{join(uris, " ")});
  }
  return settings;
}

Shovel read_shovel(const Json& value) {
  const auto declared = [&](const std::string& side) -> std::optional<Arguments> {
    if (!value.contains(side + "-queue") || flag_of(value, side + "-predeclared")) return std::nullopt;
    return arguments_of(value, side + "-queue-args");
  };
  return {link_settings(value), declared("src"), declared("dest"), text_of(value, "src-consumer-name")};
}

}  // namespace

void add_link_parameter(LinkParameters& parameters, const Json& row, std::string_view vhost) {
  const std::string component = text_of(row, "component");
  const LinkParameters::Name name{text_of(row, "vhost", vhost), text_of(row, "name")};
  const Json& value = member(row, "value");
  if (component == "shovel") parameters.shovels[name] = read_shovel(value);
  if (component == "federation-upstream") parameters.upstreams[name] = link_settings(value);
  if (component != "federation-upstream-set") return;
  // A set may name one upstream several times, each with an exchange of its own.
  auto& choices = parameters.upstream_sets[name] = {};
  for (const auto& entry : value) choices.push_back({text_of(entry, "upstream"), link_settings(entry)});
}

void add_shovel_status(LinkParameters& parameters, const Json& row) {
  Arguments settings = link_settings(row, "_");
  if (!settings.contains("src-uri")) return;
  parameters.shovels.try_emplace({text_of(row, "vhost", "/"), text_of(row, "name")},
                                 Shovel{std::move(settings)});
}

void add_federation_status(LinkParameters& parameters, const Json& row) {
  Arguments settings = link_settings(row);
  // Here these two name the downstream object.
  for (const std::string key : {"exchange", "queue"}) {
    const std::string upstream = text_of(row, "upstream_" + key);
    if (upstream == text_of(row, key)) {
      settings.erase(key);
    } else {
      settings[key] = {upstream};
    }
  }
  parameters.upstreams.try_emplace({text_of(row, "vhost"), text_of(row, "upstream")}, settings);
}

}  // namespace rabbitmq_graph
