#include "rabbitmq_graph/check/rules_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rabbitmq_graph/parse/yaml_document.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

bool contains(const std::vector<std::string>& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::optional<Pattern> optional_pattern(const YamlDocument& yaml, const YAML::Node& entry,
                                        const std::string& key) {
  if (!entry[key]) return std::nullopt;
  return yaml.pattern(entry[key], key);
}

std::optional<std::vector<std::string>> optional_names(const YamlDocument& yaml, const YAML::Node& entry,
                                                       const std::string& key) {
  if (!entry[key]) return std::nullopt;
  std::vector<std::string> names;
  for (const YAML::Node& item : yaml.list(entry, key)) names.push_back(yaml.text(item, key));
  return names;
}

Scope read_scope(const YamlDocument& yaml, const YAML::Node& entry) {
  return {optional_pattern(yaml, entry, "vhost"), optional_pattern(yaml, entry, "matching")};
}

/// A name in which `$1` stands for a group of the rule's `named` pattern.
std::string read_template(const YamlDocument& yaml, const YAML::Node& entry, const std::string& key,
                          const HouseRule& rule) {
  if (!entry[key]) return {};
  std::string text = yaml.required_text(entry, key);
  if (rule.kind != Kind::queue) yaml.fail(entry[key], fmt::format(R"("{}" needs "for: queue")", key));
  const std::size_t groups = rule.named ? rule.named->group_count() : 0;
  for (std::size_t group = groups + 1; group <= 9; ++group) {
    if (text.find(fmt::format("${}", group)) == std::string::npos) continue;
    yaml.fail(entry[key],
              fmt::format(R"(${} needs a "named" pattern with {})", group, count_of(group, "group")));
  }
  return text;
}

std::optional<Kind> read_kind(const YamlDocument& yaml, const YAML::Node& entry) {
  const std::vector<std::string> kinds{"exchange", "queue", "topic", "account"};
  const std::string kind = lower_case(yaml.required_text(entry, "for"));
  if (!contains(kinds, kind)) {
    yaml.fail(entry["for"], R"("for" is exchange, queue, topic or account)" + did_you_mean(kind, kinds));
  }
  return parse_enum<Kind>(kind);
}

HouseRule read_rule(const YamlDocument& yaml, const YAML::Node& entry) {
  yaml.allow_keys(entry, {"id", "description", "severity", "for", "vhost", "matching", "named", "consumed_by",
                          "bound_to", "reaches_only", "queue_creators"});
  HouseRule rule{yaml.required_text(entry, "id"),
                 std::string(trim(yaml.optional_text(entry, "description")))};
  if (entry["severity"]) {
    const auto severity = parse_enum<Severity>(lower_case(yaml.required_text(entry, "severity")));
    if (!severity) yaml.fail(entry["severity"], R"("severity" is error or warning)");
    rule.severity = *severity;
  }
  rule.kind = read_kind(yaml, entry);
  rule.scope = read_scope(yaml, entry);
  rule.named = optional_pattern(yaml, entry, "named");
  rule.consumed_by = read_template(yaml, entry, "consumed_by", rule);
  rule.bound_to = read_template(yaml, entry, "bound_to", rule);
  rule.reaches_only = optional_names(yaml, entry, "reaches_only");
  rule.queue_creators = optional_names(yaml, entry, "queue_creators");

  const bool about_objects =
      rule.named || rule.reaches_only || !rule.consumed_by.empty() || !rule.bound_to.empty();
  if (!rule.kind && (about_objects || !rule.queue_creators)) {
    yaml.fail(entry, R"(a rule "for: account" has one demand, "queue_creators")");
  }
  if (rule.kind && rule.queue_creators) yaml.fail(entry, R"("queue_creators" needs "for: account")");
  if (rule.kind && !about_objects) {
    yaml.fail(entry, R"(the rule demands nothing; add "named", "consumed_by", "bound_to" or "reaches_only")");
  }
  return rule;
}

Exemption read_exemption(const YamlDocument& yaml, const YAML::Node& entry,
                         const std::vector<std::string>& ids) {
  yaml.allow_keys(entry, {"id", "name", "matching", "vhost", "reason"});
  Exemption exemption{yaml.required_text(entry, "id"), std::nullopt, read_scope(yaml, entry)};
  if (!contains(ids, exemption.id)) {
    yaml.fail(entry["id"], "no check or rule has this id" + did_you_mean(exemption.id, ids));
  }
  if (entry["name"]) exemption.name = yaml.required_text(entry, "name");
  return exemption;
}

}  // namespace

HouseRules read_rules(const Document& document, const std::vector<std::string>& builtin_ids) {
  const YamlDocument yaml(document);
  HouseRules result;
  if (yaml.root().IsNull()) return result;
  yaml.allow_keys(yaml.root(), {"rules", "ignore"});
  std::vector<std::string> ids = builtin_ids;
  for (const YAML::Node& entry : yaml.list(yaml.root(), "rules")) {
    result.rules.push_back(read_rule(yaml, entry));
    if (contains(ids, result.rules.back().id)) yaml.fail(entry["id"], "another check or rule has this id");
    ids.push_back(result.rules.back().id);
  }
  for (const YAML::Node& entry : yaml.list(yaml.root(), "ignore")) {
    result.exemptions.push_back(read_exemption(yaml, entry, ids));
  }
  return result;
}

}  // namespace rabbitmq_graph
