#include "model/links.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/plugin_objects.hpp"
#include "rabbitmq_graph/support/pattern.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/support/url.hpp"

namespace rabbitmq_graph {
namespace {

std::string setting_text(const Arguments& settings, std::string_view key, const std::string& fallback = "") {
  const Value* value = find_value(settings, key);
  return value == nullptr ? fallback : value->text;
}

/// Several URIs are several nodes of one cluster, so the first will do.
std::optional<Url> first_url(const std::string& uris) {
  const std::string_view first = split(uris, ' ').front();
  const bool is_amqp = first.starts_with("amqp") && first.find("://") != std::string_view::npos;
  return is_amqp ? parse_url(first) : std::nullopt;
}

bool is_this_broker(const Url& url, const std::set<std::string>& own_ports) {
  if (url.host.empty() && url.port.empty()) return true;
  const bool loopback =
      url.host.empty() || url.host == "localhost" || url.host == "127.0.0.1" || url.host == "[::1]";
  return loopback && own_ports.contains(!url.port.empty()       ? url.port
                                        : url.scheme == "amqps" ? "5671"
                                                                : "5672");
}

/// The node at one end of a link: the object if it is here, else the broker that has it.
Ref node_at(const Topology& topology, const std::optional<Url>& url, Kind kind, const std::string& name,
            const std::string& name_if_unknown) {
  if (!url) return {Kind::broker, "", name_if_unknown};
  const std::string vhost = vhost_in(*url);
  if (is_this_broker(*url, topology.link_parameters.own_ports))
    return kind == Kind::broker ? Ref{kind, "", "this broker, vhost " + vhost} : Ref{kind, vhost, name};
  return {Kind::broker, "",
          (url->host.empty() ? "localhost" : url->host) + (url->port.empty() ? "" : ":" + url->port) +
              (vhost == "/" ? "" : "/" + vhost)};
}

/// A `local` shovel's status has empty URIs. Its end is on this broker, so in the one vhost that has the
/// object.
std::optional<Url> url_of_end(const Topology& topology, const Value* uris, const ShovelEnd& end) {
  if (uris == nullptr || !uris->text.empty()) return first_url(uris == nullptr ? "" : uris->text);
  const auto has_it = [&](const std::string& vhost) { return topology.has({end.kind, vhost, end.name}); };
  if (std::ranges::count_if(topology.vhosts, has_it) != 1) return std::nullopt;
  return Url{.scheme = "amqp", .path = "/" + percent_encode(*std::ranges::find_if(topology.vhosts, has_it))};
}

Link link_of_shovel(const Topology& topology, const LinkParameters::Name& id, const Arguments& settings) {
  const auto& [vhost, name] = id;
  const ShovelEnd source = shovel_source(settings);
  const ShovelEnd target = shovel_target(settings);
  Link link{ConnectionKind::shovel,
            node_at(topology, url_of_end(topology, find_value(settings, "src-uri"), source), source.kind,
                    source.name, "source of " + name),
            node_at(topology, url_of_end(topology, find_value(settings, "dest-uri"), target), target.kind,
                    target.name, "target of " + name),
            name,
            name,
            settings};
  link.settings["vhost"] = {vhost};

  std::vector<std::string> details;
  if (link.from.kind == Kind::broker && !source.name.empty()) details.push_back("from " + source.name);
  if (!source.key.value_or("").empty()) details.push_back("key " + *source.key);
  if (link.to.kind == Kind::broker && !target.name.empty()) details.push_back("to " + target.name);
  if (!details.empty()) link.label += fmt::format(" ({})", join(details, ", "));
  return link;
}

/// The upstreams that a policy names: one, a set, `all` of the vhost's, or those that fit a pattern.
std::vector<UpstreamChoice> upstreams_of(const Topology& topology, const Policy& policy) {
  const LinkParameters& parameters = topology.link_parameters;
  if (const Value* one = find_value(policy.definition, "federation-upstream")) return {{one->text}};
  const std::string set = setting_text(policy.definition, "federation-upstream-set");
  const std::string pattern = setting_text(policy.definition, "federation-upstream-pattern");
  if (set.empty() && pattern.empty()) return {};
  if (const auto found = parameters.upstream_sets.find({policy.vhost, set});
      found != parameters.upstream_sets.end())
    return found->second;

  std::vector<UpstreamChoice> choices;
  for (auto each = parameters.upstreams.lower_bound({policy.vhost, ""});
       each != parameters.upstreams.end() && each->first.first == policy.vhost; ++each) {
    const std::string& name = each->first.second;
    if (set.empty() ? Pattern(pattern).matches(name) : set == "all") choices.push_back({name});
  }
  // The policy shows that there is federation even to an account that may not see where from.
  if (choices.empty() && !topology.knows(Aspect::links, policy.vhost))
    choices.push_back({"set " + set + pattern});
  return choices;
}

void add_federation(Topology& topology, const Ref& downstream, const UpstreamChoice& choice) {
  auto [name, settings] = choice;
  const auto& upstreams = topology.link_parameters.upstreams;
  if (const auto upstream = upstreams.find({downstream.vhost, name}); upstream != upstreams.end()) {
    settings.insert(upstream->second.begin(), upstream->second.end());
  } else if (topology.knows(Aspect::links, downstream.vhost)) {
    return;
  }
  // A URI without a vhost, and an upstream without an exchange or queue, mean the downstream's own.
  std::optional<Url> url = first_url(setting_text(settings, "uri"));
  if (url && url->path.empty()) url->path = "/" + percent_encode(downstream.vhost);
  const std::string source = setting_text(settings, name_of(downstream.kind), downstream.name);

  settings["vhost"] = {downstream.vhost};
  Link link{ConnectionKind::federation,
            node_at(topology, url, downstream.kind, source, "upstream " + name),
            downstream,
            name,
            name,
            std::move(settings)};
  if (link.from.kind == Kind::broker && source != downstream.name) link.label += " (from " + source + ")";
  const auto& places = topology.link_parameters.upstream_places;
  if (const auto place = places.find({downstream.vhost, name}); place != places.end())
    link.declared_at = place->second;
  topology.links.push_back(std::move(link));
}

void add_federation(Topology& topology) {
  // A snapshot in a merge brings its links, and no longer has the upstreams that they came from.
  std::set<Ref> linked;
  for (const Link& link : topology.links) {
    if (link.kind == ConnectionKind::federation) linked.insert(link.to);
  }
  std::map<const Policy*, std::vector<UpstreamChoice>> choices;
  for (const Policy& policy : topology.policies) choices[&policy] = upstreams_of(topology, policy);

  const auto federate = [&](Kind kind, const auto& object) {
    const Policy* policy = topology.find_policy(object.vhost, object.policy);
    if (policy == nullptr || choices[policy].empty() || is_plugin_object(object.name)) return;
    const Ref downstream{kind, object.vhost, object.name};
    if (linked.contains(downstream)) return;
    for (const UpstreamChoice& choice : choices[policy]) add_federation(topology, downstream, choice);
  };
  for (const Exchange& exchange : topology.exchanges) {
    if (!exchange.internal) federate(Kind::exchange, exchange);
  }
  for (const Queue& queue : topology.queues) federate(Kind::queue, queue);
}

}  // namespace

void declare_shovel_queues(Topology& topology) {
  if (topology.link_parameters.shovels.empty()) return;
  const auto declare = [&](const Ref& end, std::optional<Arguments> arguments) {
    if (end.kind != Kind::queue || !arguments) return;
    const std::string type = setting_text(*arguments, "x-queue-type");
    arguments->erase("x-queue-type");
    topology.queues.push_back({.vhost = end.vhost, .name = end.name, .type = type, .arguments = *arguments});
  };
  // A file of some vhosts tells nothing of the others, and a shovel makes no vhost.
  const auto is_listed = [&](const Ref& end) {
    return std::ranges::binary_search(topology.vhosts, end.vhost);
  };
  for (const auto& [id, shovel] : topology.link_parameters.shovels) {
    const Link link = link_of_shovel(topology, id, shovel.settings);
    if (is_listed(link.from)) declare(link.from, shovel.source_queue);
    if (is_listed(link.to)) declare(link.to, shovel.target_queue);
  }
  // Of two queues with one name the first stays, as a shovel leaves an existing one alone.
  topology.normalise();
}

void add_plugin_links(Topology& topology) {
  for (const auto& [id, shovel] : topology.link_parameters.shovels)
    topology.links.emplace_back(link_of_shovel(topology, id, shovel.settings)).declared_at =
        shovel.declared_at;
  add_federation(topology);
}

}  // namespace rabbitmq_graph
