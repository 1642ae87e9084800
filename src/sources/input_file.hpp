#pragma once

#include <optional>
#include <set>
#include <string>

#include "rabbitmq_graph/parse/document.hpp"
#include "rabbitmq_graph/parse/yaml_document.hpp"

namespace rabbitmq_graph {

/// A file given to `--read-topology` or `--with`, read as far as it takes to tell its kind.
class InputFile {
 public:
  enum class Syntax { json_object, json_list, yaml, xml, sqlite };

  static InputFile open(const std::string& path);
  explicit InputFile(Document document);

  Syntax syntax() const { return syntax_; }
  /// An SQLite file's has only the name.
  const Document& document() const { return document_; }
  /// Whether the top level of a JSON object or a YAML mapping has that key.
  bool has_key(std::string_view key) const { return keys_.contains(key); }
  /// JSON is YAML too, so this serves both.
  const YamlDocument& yaml() const;

 private:
  InputFile(std::string path, Syntax syntax) : document_{std::move(path)}, syntax_(syntax) {}

  Document document_;
  Syntax syntax_ = Syntax::yaml;
  std::set<std::string, std::less<>> keys_;
  mutable std::optional<YamlDocument> yaml_;
};

}  // namespace rabbitmq_graph
