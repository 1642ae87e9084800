#pragma once

#include <cstddef>
#include <string>

namespace rabbitmq_graph {

/// An input file or reply, in memory.
struct Document {
  std::string name;  ///< For messages: the path as given, "stdin", or a URL.
  std::string text;

  /// `name:line:column` of a byte.
  std::string place(std::size_t offset) const;
};

/// Reads a file, or stdin for "-", without its byte-order mark. UTF-16 that has one becomes UTF-8.
/// Throws Error for one that is compressed, or has stray text such as conflict markers.
Document read_document(const std::string& path);

}  // namespace rabbitmq_graph
