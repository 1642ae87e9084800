#include "rabbitmq_graph/model/vhost_mapping.hpp"

#include <algorithm>
#include <functional>

#include "rabbitmq_graph/model/merge.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/support/url.hpp"

namespace rabbitmq_graph {
namespace {

void leave_out_vhosts(Topology& topology, const VhostNames& names) {
  std::vector<std::string> kept = topology.vhosts;
  for (const auto& [old_name, new_name] : names) {
    if (!names.contains(new_name)) std::erase(kept, new_name);
  }
  if (kept.size() == topology.vhosts.size()) return;
  // Narrowing forgets whether there are other vhosts, and that has not changed.
  std::vector<Unseen> gaps = topology.unseen;
  const auto is_about_vhosts = [](const Unseen& gap) { return gap.aspect == Aspect::vhosts; };
  std::erase_if(gaps, std::not_fn(is_about_vhosts));
  narrow_to_vhosts(topology, kept);
  std::erase_if(topology.unseen, is_about_vhosts);
  topology.unseen.insert(topology.unseen.end(), gaps.begin(), gaps.end());
}

class VhostRenamer {
 public:
  explicit VhostRenamer(const VhostNames& names) : names_(names) {}

  void rename_all(Topology& topology) const {
    for (std::string& vhost : topology.vhosts) rename(vhost);
    const auto rename_each = [this](auto&... lists) {
      (std::ranges::for_each(lists, [this](auto& item) { rename(item.vhost); }), ...);
    };
    rename_each(topology.exchanges, topology.queues, topology.topics, topology.bindings, topology.policies,
                topology.operator_policies, topology.permissions, topology.topic_permissions,
                topology.unseen);
    for (Consumer& consumer : topology.consumers) rename(consumer.source.vhost);
    for (Publisher& publisher : topology.publishers) rename(publisher.target.vhost);
    for (Component& component : topology.components) rename(component.ref.vhost);
    for (Link& link : topology.links) rename_link(link);
  }

 private:
  void rename(std::string& vhost) const {
    if (const auto found = names_.find(vhost); found != names_.end()) vhost = found->second;
  }

  void rename_link(Link& link) const {
    for (auto& [key, value] : link.settings) {
      if (key == "vhost") rename(value.text);
      // Another broker's vhosts keep their names.
      if (key.ends_with("uri")) rename_in_uris(value.text, (key == "dest-uri" ? link.to : link.from).vhost);
    }
    rename(link.from.vhost);
    rename(link.to.vhost);
  }

  void rename_in_uris(std::string& uris, const std::string& vhost) const {
    const auto found = names_.find(vhost);
    if (found == names_.end()) return;
    std::vector<std::string> renamed;
    for (const std::string_view uri : split(uris, ' ')) {
      const auto url = parse_url(uri);
      // An upstream's URI with no path means the downstream's vhost, whatever its name.
      renamed.push_back(url && !url->path.empty() ? url->origin() + "/" + percent_encode(found->second)
                                                  : std::string(uri));
    }
    uris = join(renamed, " ");
  }

  const VhostNames& names_;
};

}  // namespace

void map_vhosts(Topology& before, const Topology& after, const VhostNames& names) {
  if (names.empty()) return;
  for (const auto& [old_name, new_name] : names) {
    if (!std::ranges::binary_search(before.vhosts, old_name)) fail_unknown_vhost(old_name, before.vhosts);
    if (!std::ranges::binary_search(after.vhosts, new_name)) fail_unknown_vhost(new_name, after.vhosts);
  }
  leave_out_vhosts(before, names);
  VhostRenamer(names).rename_all(before);
  for (const auto& renamed : names) before.unseen.push_back({Aspect::vhosts, renamed.first});
  before.normalise();
}

}  // namespace rabbitmq_graph
