#pragma once

#include <yaml-cpp/yaml.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rabbitmq_graph/parse/document.hpp"
#include "rabbitmq_graph/support/pattern.hpp"

namespace rabbitmq_graph {

/// A parsed YAML file whose accessors throw Error with the line. Parsing refuses a file past the limits on
/// size, nesting and alias expansion, a repeated key, and a second document. No error quotes a value.
class YamlDocument {
 public:
  explicit YamlDocument(const Document& document);

  const YAML::Node& root() const { return root_; }

  /// `name:line`
  std::string place(const YAML::Node& node) const;

  [[noreturn]] void fail(const YAML::Node& node, std::string_view message) const;

  /// Requires a mapping with no key but these; suggests one for any other.
  void allow_keys(const YAML::Node& mapping, const std::vector<std::string>& keys) const;

  /// `what` names the node in an error.
  std::string text(const YAML::Node& node, std::string_view what) const;
  Pattern pattern(const YAML::Node& node, std::string_view what) const;

  std::string optional_text(const YAML::Node& mapping, const std::string& key) const;
  std::string required_text(const YAML::Node& mapping, const std::string& key) const;

  /// The items of the list under `key`: none if it is absent or empty, one if it is a lone scalar.
  std::vector<YAML::Node> list(const YAML::Node& mapping, const std::string& key) const;

 private:
  std::string name_;
  std::string likely_cause_;  ///< Ends every error.
  YAML::Node root_;
};

}  // namespace rabbitmq_graph
