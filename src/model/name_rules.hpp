#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rabbitmq_graph/support/pattern.hpp"

namespace rabbitmq_graph {

/// A table of rewrites for generated names. Patterns may use these words for what libraries generate:
/// `<UUID>`, `<H32>` (32 hex digits), `<R22>` (22 base64url characters), `<POD>` (a Kubernetes pod's suffix,
/// with its leading dash), `<DOCKER>` (a container's host name) and `<MQTT>` (a library's own client id).
class NameRules {
 public:
  struct Rule {
    std::string_view pattern;
    std::string_view replacement;
  };

  NameRules(std::initializer_list<Rule> rules);

  /// The name as the first rule that matches rewrites it.
  std::optional<std::string> apply_first(std::string_view name) const;

  /// The name after each rule in turn.
  std::string apply_all(std::string_view name) const;

 private:
  std::vector<std::pair<Pattern, std::string_view>> rules_;
};

}  // namespace rabbitmq_graph
