#pragma once

#include <compare>
#include <cstddef>
#include <memory>
#include <string>

namespace rabbitmq_graph {

/// Where a file declares something. It is no part of that thing: all places compare equal, and no snapshot
/// has one.
struct FilePlace {
  std::shared_ptr<const std::string> file;  ///< Shared by all that the file declares; null for no place.
  std::size_t line = 0;                     ///< From 1; 0 where the parser has none.

  static FilePlace in(std::string file) { return {std::make_shared<const std::string>(std::move(file))}; }
  FilePlace at(std::size_t other_line) const { return {file, other_line}; }

  explicit operator bool() const { return file != nullptr; }

  /// `file:line`, `file`, or nothing.
  std::string text() const { return !file ? "" : line == 0 ? *file : *file + ":" + std::to_string(line); }

  bool operator==(const FilePlace&) const { return true; }
  std::strong_ordering operator<=>(const FilePlace&) const { return std::strong_ordering::equal; }
};

}  // namespace rabbitmq_graph
