#pragma once

#include <optional>

#include "sources/file_kinds.hpp"

namespace rabbitmq_graph {

// These take one file or a folder alike.

/// Manifests, the definitions inside them or in a chart's values, Terraform's files, and a folder's
/// definitions files. Nothing for a folder that has only AsyncAPI documents. Throws Error if there is nothing
/// at all.
std::optional<Topology> read_declared(const InputFile& input, const ReadContext& context);

/// AsyncAPI documents.
void add_declared_applications(Topology& topology, const InputFile& input, const ReadContext& context);

}  // namespace rabbitmq_graph
