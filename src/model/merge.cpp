#include "rabbitmq_graph/model/merge.hpp"

#include <algorithm>
#include <set>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

template <typename Item>
void append(std::vector<Item>& items, std::vector<Item>& more) {
  items.insert(items.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
}

/// The gaps of `side` that `other` does not fill.
void keep_unfilled(const Topology& side, const Topology& other, std::vector<Unseen>& kept) {
  const auto fills = [&](Aspect aspect, const std::string& vhost) {
    return std::ranges::binary_search(other.vhosts, vhost) && other.knows(aspect, vhost);
  };
  for (const auto& gap : side.unseen) {
    if (!gap.vhost.empty() || gap.aspect == Aspect::vhosts) {
      if (!fills(gap.aspect, gap.vhost)) kept.push_back(gap);
      continue;
    }
    for (const auto& vhost : side.vhosts) {
      if (!fills(gap.aspect, vhost)) kept.push_back({gap.aspect, vhost, gap.reason});
    }
  }
}

/// One file may declare the vhosts that another uses.
void drop_supplied_vhosts(Topology& side, const Topology& other) {
  std::set<std::string> supplied(other.vhosts.begin(), other.vhosts.end());
  for (const Omission& omission : other.omissions) {
    if (omission.section == "vhosts") supplied.erase(omission.name);
  }
  std::erase_if(side.omissions, [&](const Omission& omission) {
    return omission.section == "vhosts" && supplied.contains(omission.name);
  });
}

}  // namespace

void merge(Topology& base, Topology more) {
  drop_supplied_vhosts(base, more);
  drop_supplied_vhosts(more, base);
  std::vector<Unseen> unseen;
  keep_unfilled(base, more, unseen);
  keep_unfilled(more, base, unseen);
  base.unseen = std::move(unseen);
  append(base.vhosts, more.vhosts);
  append(base.exchanges, more.exchanges);
  append(base.queues, more.queues);
  append(base.topics, more.topics);
  append(base.bindings, more.bindings);
  append(base.policies, more.policies);
  append(base.operator_policies, more.operator_policies);
  append(base.consumers, more.consumers);
  append(base.publishers, more.publishers);
  append(base.links, more.links);
  append(base.components, more.components);
  append(base.permissions, more.permissions);
  append(base.topic_permissions, more.topic_permissions);
  append(base.destroyed, more.destroyed);
  append(base.redeclarations, more.redeclarations);
  append(base.omissions, more.omissions);
  base.link_parameters.shovels.merge(more.link_parameters.shovels);
  base.link_parameters.upstreams.merge(more.link_parameters.upstreams);
  base.link_parameters.upstream_places.merge(more.link_parameters.upstream_places);
  base.link_parameters.sure_of_uris.merge(more.link_parameters.sure_of_uris);
  base.link_parameters.upstream_sets.merge(more.link_parameters.upstream_sets);
  base.default_queue_types.merge(more.default_queue_types);
  if (!base.broker_version) base.broker_version = more.broker_version;
  // Either side's policies now apply to the other's objects too.
  base.resolved = Resolved::nothing;
  base.normalise();
}

void narrow_to_vhosts(Topology& topology, const std::vector<std::string>& vhosts) {
  if (vhosts.empty()) return;
  for (const auto& vhost : vhosts) {
    if (!std::ranges::binary_search(topology.vhosts, vhost)) fail_unknown_vhost(vhost, topology.vhosts);
  }
  const std::set<std::string> chosen(vhosts.begin(), vhosts.end());
  const auto elsewhere = [&](const auto& object) {
    return !object.vhost.empty() && !chosen.contains(object.vhost);
  };
  topology.vhosts.assign(chosen.begin(), chosen.end());
  std::erase_if(topology.exchanges, elsewhere);
  std::erase_if(topology.queues, elsewhere);
  std::erase_if(topology.topics, elsewhere);
  std::erase_if(topology.bindings, elsewhere);
  std::erase_if(topology.policies, elsewhere);
  std::erase_if(topology.operator_policies, elsewhere);
  std::erase_if(topology.permissions, elsewhere);
  std::erase_if(topology.topic_permissions, elsewhere);
  std::erase_if(topology.redeclarations, elsewhere);
  std::erase_if(topology.omissions, elsewhere);
  std::erase_if(topology.destroyed, [&](const Destroyed& each) { return elsewhere(each.object); });
  std::erase_if(topology.unseen, elsewhere);
  std::erase_if(topology.consumers, [&](const Consumer& consumer) { return elsewhere(consumer.source); });
  std::erase_if(topology.publishers, [&](const Publisher& publisher) { return elsewhere(publisher.target); });
  std::erase_if(topology.components, [&](const Component& component) { return elsewhere(component.ref); });
  std::erase_if(topology.links, [&](const Link& link) {
    return (elsewhere(link.from) || elsewhere(link.to)) && !chosen.contains(link.from.vhost) &&
           !chosen.contains(link.to.vhost);
  });
  // The other vhosts are left out on purpose, so why they could not be seen no longer matters.
  std::erase_if(topology.unseen, [](const Unseen& gap) { return gap.aspect == Aspect::vhosts; });
  topology.unseen.push_back({Aspect::vhosts, "", ""});
  topology.normalise();
}

void fail_unknown_vhost(const std::string& vhost, const std::vector<std::string>& known) {
  constexpr std::size_t short_list = 8;
  std::string advice = did_you_mean(vhost, known);
  if (advice.empty() && !known.empty() && known.size() <= short_list)
    advice = "; there is: " + join(known, ", ");
  throw Error("no vhost \"{}\" is visible{}", vhost, advice);
}

}  // namespace rabbitmq_graph
