#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rabbitmq_graph/model/kinds.hpp"
#include "rabbitmq_graph/support/pattern.hpp"

namespace rabbitmq_graph {

enum class Severity { error, warning };

template <>
inline constexpr auto enum_names<Severity> = std::to_array<std::string_view>({"error", "warning"});

/// Picks objects by their vhost and name. An absent pattern takes any.
struct Scope {
  std::optional<Pattern> vhost;
  std::optional<Pattern> name;

  bool covers(std::string_view its_vhost, std::string_view its_name) const {
    return (!vhost || vhost->matches(its_vhost)) && (!name || name->matches(its_name));
  }
};

/// What a team demands of the objects of one kind, or of accounts. It has at least one demand.
struct HouseRule {
  std::string id;
  std::string description;
  Severity severity = Severity::error;
  std::optional<Kind> kind;  ///< Nothing for a rule about accounts.
  Scope scope;
  std::optional<Pattern> named;
  std::string consumed_by;  ///< An account. Here and in `bound_to`, `$1` is the first group of `named`.
  std::string bound_to;     ///< An exchange.
  std::optional<std::vector<std::string>> reaches_only;
  std::optional<std::vector<std::string>> queue_creators;
};

/// Silences the findings with an id.
struct Exemption {
  std::string id;
  std::optional<std::string> name;
  Scope scope;
};

struct HouseRules {
  std::vector<HouseRule> rules;
  std::vector<Exemption> exemptions;
};

}  // namespace rabbitmq_graph
