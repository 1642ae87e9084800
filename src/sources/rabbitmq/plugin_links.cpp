#include "sources/rabbitmq/plugin_links.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "rabbitmq_graph/io/url.hpp"
#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "sources/rabbitmq/plugin_objects.hpp"

namespace rabbitmq_graph {
namespace {

/// Only settings known to hold no secret are kept.
constexpr std::array<std::string_view, 14> kept_settings{
    "src-uri",  "src-queue",  "src-exchange",  "src-exchange-key",  "src-address",
    "dest-uri", "dest-queue", "dest-exchange", "dest-exchange-key", "dest-address",
    "uri",      "exchange",   "queue",         "max-hops"};

/// `separator` is what the row has in place of the dashes in a key.
Arguments settings_of(const Json& row, const char* separator = "-") {
  Arguments settings;
  for (const auto key : kept_settings) {
    const Json& value = member(row, replace_all(key, "-", separator));
    if (value.is_null() || (value.is_array() && value.empty())) continue;
    if (!key.ends_with("uri")) {
      settings.emplace(key,
                       Value{value.is_string() ? value.get<std::string>() : value.dump(), value.is_string()});
      continue;
    }
    // Several URIs are several nodes of one cluster.
    std::vector<std::string> uris;
    for (const auto& uri : value)
      uris.push_back(uri.is_string() ? without_credentials(uri.get<std::string>()) : "");
    settings.emplace(key, Value{join(uris, " ")});
  }
  return settings;
}

std::string setting(const Arguments& settings, std::string_view key, const std::string& fallback = "") {
  const auto found = settings.find(key);
  return found == settings.end() ? fallback : found->second.text;
}

std::optional<Url> first_url(const std::string& uris) {
  const std::string_view first = split(uris, ' ').front();
  return first.starts_with("amqp") && first.find("://") != std::string_view::npos ? parse_url(first)
                                                                                  : std::nullopt;
}

}  // namespace

void PluginLinks::add_parameter(const Json& row, std::string_view vhost) {
  const std::string component = text_of(row, "component");
  const Name name{text_of(row, "vhost", vhost), text_of(row, "name")};
  const Json& value = member(row, "value");
  if (component == "shovel") shovels_[name] = settings_of(value);
  if (component == "federation-upstream") upstreams_[name] = settings_of(value);
  if (component != "federation-upstream-set") return;
  for (const auto& entry : value) upstream_sets_[name][text_of(entry, "upstream")] = settings_of(entry);
}

void PluginLinks::add_shovel_status(const Json& row) {
  const Arguments settings = settings_of(row, "_");
  if (settings.contains("src-uri"))
    shovels_.try_emplace({text_of(row, "vhost", "/"), text_of(row, "name")}, settings);
}

void PluginLinks::add_federation_status(const Json& row) {
  Arguments settings = settings_of(row);
  // Here these two name the downstream object.
  for (const std::string key : {"exchange", "queue"}) {
    const std::string upstream = text_of(row, "upstream_" + key);
    if (upstream == setting(settings, key))
      settings.erase(key);
    else
      settings[key] = {upstream};
  }
  upstreams_.try_emplace({text_of(row, "vhost"), text_of(row, "upstream")}, settings);
}

std::optional<std::string> PluginLinks::own_vhost(const std::string& uri) const {
  const auto url = first_url(uri);
  if (!url) return std::nullopt;
  const bool loopback = url->host == "localhost" || url->host == "127.0.0.1" || url->host == "[::1]";
  const std::string port = !url->port.empty() ? url->port : url->scheme == "amqps" ? "5671" : "5672";
  const bool own = url->host.empty() ? url->port.empty() || own_ports_.contains(port)
                                     : loopback && own_ports_.contains(port);
  return own ? std::optional(vhost_in(*url)) : std::nullopt;
}

Ref PluginLinks::resolve(const End& end, const std::string& fallback_name) const {
  if (const auto vhost = own_vhost(end.uri)) {
    return end.kind == Kind::broker ? Ref{Kind::broker, "", "this broker, vhost " + *vhost}
                                    : Ref{end.kind, *vhost, end.name};
  }
  const auto url = first_url(end.uri);
  if (!url) return {Kind::broker, "", fallback_name};
  const std::string vhost = vhost_in(*url);
  return {Kind::broker, "",
          (url->host.empty() ? "localhost" : url->host) + (url->port.empty() ? "" : ":" + url->port) +
              (vhost == "/" ? "" : "/" + vhost)};
}

void PluginLinks::add_shovel(Topology& topology, const Name& name, Arguments settings) const {
  const auto end_of = [&](const std::string& side) -> End {
    const std::string uri = setting(settings, side + "-uri");
    if (settings.contains(side + "-queue")) return {uri, Kind::queue, setting(settings, side + "-queue")};
    if (settings.contains(side + "-exchange"))
      return {uri, Kind::exchange, setting(settings, side + "-exchange")};
    // An AMQP 1.0 address, or wherever each message was first published.
    return {uri, Kind::broker, setting(settings, side + "-address")};
  };
  const End source = end_of("src");
  End target = end_of("dest");
  if (target.kind == Kind::exchange && target.name.empty() && settings.contains("dest-exchange-key")) {
    target = {target.uri, Kind::queue, setting(settings, "dest-exchange-key")};
  }
  Link link{ConnectionKind::shovel, resolve(source, "source of " + name.second),
            resolve(target, "target of " + name.second), "", name.second};
  std::vector<std::string> details;
  if (link.from.kind == Kind::broker && !source.name.empty()) details.push_back("from " + source.name);
  if (const auto key = setting(settings, "src-exchange-key"); !key.empty()) details.push_back("key " + key);
  if (link.to.kind == Kind::broker && !target.name.empty()) details.push_back("to " + target.name);
  link.label = details.empty() ? link.name : fmt::format("{} ({})", link.name, join(details, ", "));
  settings["vhost"] = {name.first};
  link.settings = std::move(settings);
  topology.links.push_back(std::move(link));
}

std::vector<std::string> PluginLinks::upstreams_of(const Topology& topology, const std::string& vhost,
                                                   const Arguments& policy) const {
  if (policy.contains("federation-upstream")) return {setting(policy, "federation-upstream")};
  std::vector<std::string> names;
  const std::string set = setting(policy, "federation-upstream-set");
  const std::string pattern = setting(policy, "federation-upstream-pattern");
  if (set.empty() && pattern.empty()) return names;
  if (const auto found = upstream_sets_.find({vhost, set}); found != upstream_sets_.end()) {
    for (const auto& entry : found->second) names.push_back(entry.first);
    return names;
  }
  std::optional<Pattern> wanted;
  for (auto each = upstreams_.lower_bound({vhost, ""});
       each != upstreams_.end() && each->first.first == vhost; ++each) {
    const std::string& name = each->first.second;
    if (set.empty() && !wanted) wanted.emplace(pattern);
    if (wanted ? wanted->matches(name) : set == "all") names.push_back(name);
  }
  // The policy shows that there is federation even to an account that may not see where from.
  if (names.empty() && !topology.knows(Aspect::links, vhost)) names.push_back("set " + set + pattern);
  return names;
}

void PluginLinks::add_federation(Topology& topology, const Ref& downstream,
                                 const std::string& policy_name) const {
  const Policy* policy = topology.find_policy(downstream.vhost, policy_name);
  if (policy == nullptr) return;
  for (const auto& name : upstreams_of(topology, downstream.vhost, policy->definition)) {
    const auto upstream = upstreams_.find({downstream.vhost, name});
    if (upstream == upstreams_.end() && topology.knows(Aspect::links, downstream.vhost)) continue;
    Arguments settings;
    const auto set =
        upstream_sets_.find({downstream.vhost, setting(policy->definition, "federation-upstream-set")});
    if (set != upstream_sets_.end() && set->second.contains(name)) settings = set->second.at(name);
    if (upstream != upstreams_.end()) settings.insert(upstream->second.begin(), upstream->second.end());
    End source{setting(settings, "uri"), downstream.kind,
               setting(settings, name_of(downstream.kind), downstream.name)};
    // A URI without a vhost means the downstream's own.
    if (const auto url = first_url(source.uri); url && url->path.empty())
      source.uri = url->origin() + "/" + percent_encode(downstream.vhost);
    Link link{ConnectionKind::federation, resolve(source, "upstream " + name), downstream, name, name,
              std::move(settings)};
    if (link.from.kind == Kind::broker && source.name != downstream.name)
      link.label += " (from " + source.name + ")";
    link.settings["vhost"] = {downstream.vhost};
    topology.links.push_back(std::move(link));
  }
}

void PluginLinks::apply(Topology& topology) const {
  for (const auto& [name, settings] : shovels_) add_shovel(topology, name, settings);
  for (const auto& exchange : topology.exchanges) {
    if (exchange.policy.empty() || exchange.internal || is_plugin_object(exchange.name)) continue;
    add_federation(topology, {Kind::exchange, exchange.vhost, exchange.name}, exchange.policy);
  }
  for (const auto& queue : topology.queues) {
    if (queue.policy.empty() || is_plugin_object(queue.name)) continue;
    add_federation(topology, {Kind::queue, queue.vhost, queue.name}, queue.policy);
  }
  remove_plugin_objects(topology);
}

}  // namespace rabbitmq_graph
