#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sources/declared/files.hpp"

namespace rabbitmq_graph {

/// One Kubernetes object in a file.
struct Manifest {
  std::string group;  ///< Its `apiVersion` without the version; empty for Kubernetes' own.
  std::string kind;
  std::string name_space;  ///< Empty if it is left to whoever applies the file.
  std::string name;
  const Json* body = nullptr;
  const InputFile* file = nullptr;
  FilePlace place;
};

bool has_manifests(const InputFile& file);

/// In the order of the files, with each list of `items` taken apart.
std::vector<Manifest> manifests_in(const InputFiles& files);

/// Finds the objects that others refer to.
class ManifestIndex {
 public:
  explicit ManifestIndex(const std::vector<Manifest>& manifests);

  /// The one of that kind and name in the namespace of `referrer`; null if the files lack it.
  const Manifest* find(const Manifest& referrer, const std::string& kind, const std::string& name) const;

  /// The text under one key of a Secret, if the files have it.
  std::optional<std::string> secret(const Manifest& referrer, const std::string& name,
                                    std::string_view key) const;

 private:
  /// By kind and name, and then by namespace.
  std::map<std::pair<std::string, std::string>, std::map<std::string, const Manifest*>> manifests_;
};

/// Nothing if it is not base64.
std::optional<std::string> from_base64(std::string_view text);

}  // namespace rabbitmq_graph
