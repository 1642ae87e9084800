#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rabbitmq_graph/parse/json_document.hpp"
#include "rabbitmq_graph/parse/parsed_values.hpp"
#include "rabbitmq_graph/parse/yaml_document.hpp"

namespace rabbitmq_graph {

/// A file or folder given to `--read-topology` or `--with`, read as far as it takes to tell its kind.
class InputFile {
 public:
  enum class Syntax { json_object, json_list, yaml, xml, sqlite, folder };

  static InputFile open(const std::string& path);
  explicit InputFile(Document document);

  Syntax syntax() const { return syntax_; }
  /// An SQLite file's, and a folder's, has only the name.
  const Document& document() const { return document_; }
  /// Whether the top level of a JSON object or a YAML mapping has that key.
  bool has_key(std::string_view key) const;
  /// Without parsing YAML: false if `values` is sure to lack the key, in JSON at the top level.
  bool may_have_key(std::string_view key) const;
  /// JSON is YAML too, so this serves both.
  const YamlDocument& yaml() const;
  /// Also serves both, and takes many documents in a file.
  const ParsedValues& values() const;
  /// A folder's files that declare something.
  const std::vector<InputFile>& members() const { return members_; }

 private:
  InputFile(std::string path, Syntax syntax) : document_{std::move(path)}, syntax_(syntax) {}

  Document document_;
  Syntax syntax_ = Syntax::yaml;
  KeySet keys_;
  mutable std::optional<YamlDocument> yaml_;
  mutable std::optional<ParsedValues> values_;
  std::vector<InputFile> members_;
};

}  // namespace rabbitmq_graph
