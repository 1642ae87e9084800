#pragma once

#include <optional>
#include <string>

#include "rabbitmq_graph/model/application_names.hpp"
#include "rabbitmq_graph/parse/document.hpp"
#include "rabbitmq_graph/parse/yaml_document.hpp"

namespace rabbitmq_graph {

/// A file given to `--read-topology` or `--with`, whose kind is told by its content.
class InputFile {
 public:
  /// In the order in which files are merged: each may refer to what those before it declare.
  enum class Type { snapshot, gem_snapshot, definitions, activemq_xml, tap_store, wishbone, notes };

  /// What reading a file may depend on.
  struct Context {
    ApplicationRules rules;
    std::string default_vhost = "/";
    std::string broker_host;  ///< Empty unless a live RabbitMQ was read.
  };

  static InputFile open(const std::string& path);
  explicit InputFile(Document document);

  Type type() const { return type_; }

  /// A notes file's; none for any other.
  ApplicationRules application_rules() const;

  Topology read_alone(const Context& context) const;
  void add_to(Topology& topology, const Context& context) const;

 private:
  InputFile(std::string path, Type type) : document_{std::move(path)}, type_(type) {}

  Document document_;
  Type type_ = Type::definitions;
  std::optional<YamlDocument> yaml_;
};

}  // namespace rabbitmq_graph
