#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/parse/yaml_document.hpp"

namespace rabbitmq_graph {

/// Stands for a value that a lookup or a template yields at run time. Its text may hold a secret.
inline constexpr std::string_view computed_value = "(computed)";

/// One instance under `modules` in a Wishbone bootstrap file.
class WishboneModule {
 public:
  WishboneModule(const YamlDocument& document, const YAML::Node& name, const YAML::Node& definition);

  const std::string& name() const { return name_; }
  const std::string& category() const { return category_; }  ///< input, output, flow...
  const std::string& type() const { return type_; }          ///< amqp, fanout...
  const std::string& description() const { return description_; }

  /// Whether the type is named as Wishbone 3 names them.
  bool is_version_3() const { return is_version_3_; }

  /// An argument, or the module's default for it. Nothing if it is computed.
  std::optional<std::string> argument(const std::string& key, std::string_view fallback = {}) const;
  bool flag(const std::string& key, bool fallback) const;

  /// An argument as it is written, for comparing. Never show it.
  std::string source_of(const std::string& key) const;

  /// `host:port` from the arguments that give them, without any credentials. Empty if there is no host.
  std::string address(std::string_view default_host = {}, std::string_view default_port = {}) const;

  /// What the module does and its key settings. Arguments are shown by a list of harmless ones, never
  /// wholesale.
  std::vector<std::string> captions() const;

 private:
  std::string shown(const std::string& key, std::string_view fallback) const;
  std::vector<std::string> flow_captions() const;

  std::string name_;
  std::string category_;
  std::string type_;
  std::string description_;
  bool is_version_3_ = false;
  YAML::Node arguments_;
};

}  // namespace rabbitmq_graph
