#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "diff/comparison.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"

namespace rabbitmq_graph {
namespace {

using Of = Difference::Of;

/// A shovel or an upstream: all the connections that carry its name.
struct NamedLink {
  Settings settings;
  Place place;
};

using LinkName = std::tuple<ConnectionKind, std::string, std::string>;

std::map<LinkName, NamedLink> named_links(const Side& side) {
  std::map<LinkName, NamedLink> links;
  for (std::size_t i = 0; i < side.graph.connections().size(); ++i) {
    const Connection& connection = side.graph.connections()[i];
    if (connection.link == nullptr || connection.link->name.empty()) continue;
    const Link& link = *connection.link;
    const auto vhost = link.settings.find("vhost");
    NamedLink& named =
        links[{link.kind, vhost != link.settings.end() ? vhost->second.text : vhost_of(link.from, link.to),
               link.name}];
    named.settings.merge(as_settings(link.settings));
    named.settings.erase("vhost");
    named.place.connections.push_back(i);
  }
  return links;
}

std::string link_text(const LinkName& name, Change change) {
  return fmt::format("{} {} {}", name_of(std::get<0>(name)), std::get<2>(name), name_of(change));
}

void report_lone_links(const Side& side, const std::map<LinkName, NamedLink>& own, const Side& other,
                       const std::map<LinkName, NamedLink>& others, Differences& differences) {
  for (const auto& [name, link] : own) {
    const std::string& vhost = std::get<1>(name);
    if (others.contains(name) || !other.would_show_links(std::get<0>(name), vhost)) continue;
    differences.push_back(side.only_here(Of::link, vhost, link_text(name, side.own_change), link.place));
    differences.back().details = listed_settings(link.settings);
  }
}

void compare_named_links(const Side& before, const Side& after, Differences& differences) {
  const auto old_links = named_links(before);
  const auto new_links = named_links(after);
  report_lone_links(before, old_links, after, new_links, differences);
  report_lone_links(after, new_links, before, old_links, differences);
  for (const auto& [name, old] : old_links) {
    const auto now = new_links.find(name);
    const auto shown_by = [&link = name](const Side& side) {
      return side.would_show_links(std::get<0>(link), std::get<1>(link));
    };
    if (now == new_links.end() || !shown_by(before) || !shown_by(after)) continue;
    if (auto details = changed_settings(old.settings, now->second.settings); !details.empty()) {
      differences.push_back({Of::link, Change::changed, std::get<1>(name), link_text(name, Change::changed),
                             std::move(details), old.place, now->second.place});
    }
  }
}

/// The connection that stands for a link: its own, or one that the broker shows as well.
Place place_of(const Graph& graph, const Link& link) {
  Place place;
  const auto from = graph.find(link.from);
  if (!from) return place;
  for (const std::size_t index : graph.outgoing(*from)) {
    const Connection& connection = graph.connections()[index];
    if (connection.link == &link) return {{}, {index}};
    if (connection.kind == link.kind && graph.vertices()[connection.to].ref == link.to)
      place.connections = {index};
  }
  return place;
}

void report_unnamed_links(const Side& side, const Side& other, Differences& differences) {
  const std::vector<Link>& others = other.topology.links;
  for (const Link& link : side.topology.links) {
    if (!link.name.empty() || !other.would_show(link) ||
        std::binary_search(others.begin(), others.end(), link))
      continue;
    const std::string& vhost = vhost_of(link.from, link.to);
    const Connection connection{.kind = link.kind, .label = link.label};
    const std::string text =
        fmt::format("connection {} {} {} {}", phrase(link.from, vhost), arrow(&connection),
                    phrase(link.to, vhost), name_of(side.own_change));
    differences.push_back(side.only_here(Of::link, vhost, text, place_of(side.graph, link)));
    differences.back().details = listed_settings(as_settings(link.settings));
  }
}

}  // namespace

void compare_links(const Side& before, const Side& after, Differences& differences) {
  compare_named_links(before, after, differences);
  report_unnamed_links(before, after, differences);
  report_unnamed_links(after, before, differences);
}

}  // namespace rabbitmq_graph
