#pragma once

#include <cstddef>

namespace rabbitmq_graph {

/// For one file or one decompressed reply.
inline constexpr std::size_t max_input_mib = 512;
inline constexpr std::size_t max_input_bytes = max_input_mib << 20U;

/// For YAML, whose parser needs some hundred times the input in memory.
inline constexpr std::size_t max_yaml_mib = 4;

/// For manifests and AsyncAPI in YAML, which are parsed to smaller values. A large rendered chart has some 10
/// MiB.
inline constexpr std::size_t max_declarations_mib = 32;

/// For all that a folder holds, and for those of its files that are read.
inline constexpr std::size_t max_folder_entries = 200'000;
inline constexpr std::size_t max_folder_mib = 128;

/// For JSON, YAML and XML.
inline constexpr std::size_t max_nesting = 64;

}  // namespace rabbitmq_graph
