#pragma once

#include <filesystem>

namespace rabbitmq_graph {

/// Follows symbolic links, even to a file that does not exist yet. It stops at an open descriptor.
std::filesystem::path link_target(std::filesystem::path path);

/// Whether the path is one such as /dev/fd/1, which stands for something that a process has open.
bool is_descriptor(const std::filesystem::path& path);

}  // namespace rabbitmq_graph
