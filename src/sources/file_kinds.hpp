#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "rabbitmq_graph/model/application_names.hpp"
#include "rabbitmq_graph/model/topology.hpp"
#include "sources/input_file.hpp"

namespace rabbitmq_graph {

/// What reading a file may depend on.
struct ReadContext {
  ApplicationRules rules;
  std::string default_vhost = "/";
  std::string broker_host;  ///< Empty unless a live RabbitMQ was read.
  std::string cluster;
  bool before_plan = false;
};

/// One kind of file. It has `read`, `add` or both, and only with both may it have nothing to read.
struct FileKind {
  std::string_view name;  ///< With its article.
  bool (*recognises)(const InputFile&);
  /// For a topology in its own right, which is merged with the others and then resolved.
  std::optional<Topology> (*read)(const InputFile&, const ReadContext&) = nullptr;
  /// For a file that tells more about a resolved topology, which may be empty.
  void (*add)(Topology&, const InputFile&, const ReadContext&) = nullptr;
  /// For a file that names applications, which must be known before any client is read.
  ApplicationRules (*rules)(const InputFile&) = nullptr;
};

bool is_definitions(const InputFile& file);

/// Kinds lie in one table, in the order in which their files are taken: each may refer to what those before
/// it declare. Throws Error, which says what the file seems to be, if it is of no kind.
const FileKind& kind_of(const InputFile& file);

}  // namespace rabbitmq_graph
