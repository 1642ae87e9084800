#pragma once

#include <string>

namespace rabbitmq_graph {

/// What a file is to this run. Every role but `input` may write it.
enum class FileRole { input, snapshot, result, standard_output, page, picture, store };

/// The one rule that keeps a run from destroying its own files: a file has one role. Throws Error if it
/// already has another, under whatever name. Reading and staging a file call this, in either order, so a
/// command only needs to for a file that a library opens, or to fail before slow work.
void assign_role(const std::string& path, FileRole role);

/// An input turned out to be a snapshot, which a newer snapshot may replace.
void recognise_as_snapshot(const std::string& path);

}  // namespace rabbitmq_graph
