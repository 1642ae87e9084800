#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "sources/declared/files.hpp"

namespace rabbitmq_graph {

/// A value of an AsyncAPI document, or of a file that it refers to. It is never a `$ref` itself.
struct DocumentPart {
  const Json* value;
  const InputFile* file;

  const Json& operator*() const { return *value; }
  const Json* operator->() const { return value; }
};

/// Follows each `$ref` when it is asked for, and no sooner: schemas may be circular or far away, and are not
/// needed. Throws Error for one that leads nowhere, to a URL, or out of the document's folder.
class References {
 public:
  explicit References(const InputFile& document) : document_(document) {}

  DocumentPart root() const;

  /// A null value if there is no such member.
  DocumentPart at(const DocumentPart& object, std::string_view key);

  /// A list's items, or an object's values.
  std::vector<DocumentPart> items(const DocumentPart& collection);

 private:
  DocumentPart follow(DocumentPart part, std::size_t& steps);
  const InputFile& file_at(const InputFile& referrer, const std::string& path);

  const InputFile& document_;
  std::map<std::filesystem::path, InputFile> opened_;
};

}  // namespace rabbitmq_graph
