#include "sources/declared/clusters.hpp"

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "rabbitmq_graph/io/terminal.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

/// Either part may be empty, and then fits any.
struct ClusterName {
  std::string name;
  std::string name_space;
  auto operator<=>(const ClusterName&) const = default;

  std::string text() const { return name_space.empty() ? name : name_space + "/" + name; }
  bool fits(const ClusterName& other) const {
    return name.empty() || (name == other.name && (name_space.empty() || other.name_space.empty() ||
                                                   name_space == other.name_space));
  }
};

/// A broker outside Kubernetes is known by the Secret that has its address.
ClusterName cluster_of(const Manifest& resource) {
  return read_at(resource.place, [&] {
    const Json& reference = object_of(object_of(*resource.body, "spec"), "rabbitmqClusterReference");
    return ClusterName{text_of(reference, "name", text_of(member(reference, "connectionSecret"), "name")),
                       text_of(reference, "namespace", resource.name_space)};
  });
}

using Clusters = std::map<ClusterName, const Manifest*>;

Clusters clusters_of(const std::vector<const Manifest*>& resources) {
  Clusters clusters;
  for (const Manifest* resource : resources) {
    ClusterName cluster = cluster_of(*resource);
    if (cluster.name.empty()) continue;
    // One with no namespace gets it when it is applied, so it is no other cluster than its namesake.
    if (!cluster.name_space.empty()) clusters.erase({cluster.name});
    const auto namesake = clusters.lower_bound(cluster);
    if (!cluster.name_space.empty() || namesake == clusters.end() || namesake->first.name != cluster.name)
      clusters.try_emplace(std::move(cluster), resource);
  }
  return clusters;
}

std::string listed(const Clusters& clusters) {
  constexpr std::size_t most = 6;
  std::vector<std::string> names;
  for (const auto& [cluster, resource] : clusters) {
    names.push_back(names.size() == most ? "more"
                                         : fmt::format("{} ({})", cluster.text(), resource->place.text()));
    if (names.size() > most) break;
  }
  return join(names, ", ");
}

/// Staging and production often have one cluster name, and differ only in their folders.
void mention_copies(const std::vector<const Manifest*>& resources) {
  std::map<std::tuple<std::string, std::string, std::string>, const Manifest*> seen;
  const auto folder = [](const Manifest* resource) {
    return std::filesystem::path(*resource->place.file).parent_path();
  };
  for (const Manifest* resource : resources) {
    const Manifest* first =
        seen.try_emplace({resource->kind, resource->name_space, resource->name}, resource).first->second;
    if (first == resource || folder(first) == folder(resource)) continue;
    return notice(fmt::format(
        "{} and {} are both the {} \"{}\"; if they are for two environments, read one folder at a time",
        first->place.text(), resource->place.text(), resource->kind, resource->name));
  }
}

}  // namespace

std::vector<const Manifest*> of_one_cluster(std::vector<const Manifest*> resources,
                                            const std::string& wanted) {
  if (const Clusters all = clusters_of(resources); !wanted.empty() && !all.empty()) {
    const std::size_t slash = wanted.find('/');
    const ClusterName chosen{wanted.substr(slash + 1),
                             slash == std::string::npos ? "" : wanted.substr(0, slash)};
    std::erase_if(resources, [&](const Manifest* resource) { return !cluster_of(*resource).fits(chosen); });
    if (clusters_of(resources).empty())
      throw Error("no manifest is for the cluster \"{}\"; there is: {}", wanted, listed(all));
  }
  if (const Clusters left = clusters_of(resources); left.size() > 1)
    throw Error("these manifests are for {} clusters: {}; choose one with --cluster", left.size(),
                listed(left));
  mention_copies(resources);
  return resources;
}

}  // namespace rabbitmq_graph
