#include "model/name_rules.hpp"

#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

// Kubernetes draws its suffixes from alphabets without vowels. Five such characters alone may still be a word
// ("-https"), so they count only with both a digit and a letter.
constexpr NameRules::Rule generated_words[] = {
    {"<UUID>", "(?i:[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12})"},
    {"<H32>", "(?i:(?<![0-9a-f])[0-9a-f]{32}(?![0-9a-f]))"},
    {"<MQTT>", R"((?:mqttjs_[0-9a-f]{1,8}|paho\d{9,}|mosq[-/][A-Za-z0-9]{18}|auto-[0-9A-F-]{36}))"},
    {"<R22>", "[A-Za-z0-9_-]{22}"},
    {"<POD>", R"((?:-(?:[4-9bcdf]{6,10}|\d{8,10})-<K5>|-(?=[a-z]{0,4}\d)(?=\d{0,4}[a-z])<K5>)(?![a-z0-9]))"},
    {"<K5>", "[bcdfghjklmnpqrstvwxz24-9]{5}"},
    {"<DOCKER>", R"((?<![a-z0-9])(?=[a-f]{0,11}\d)(?=\d{0,11}[a-f])[0-9a-f]{12}(?![a-z0-9]))"},
};

}  // namespace

NameRules::NameRules(std::initializer_list<Rule> rules) {
  for (const auto& rule : rules) {
    std::string pattern(rule.pattern);
    for (const auto& word : generated_words) pattern = replace_all(pattern, word.pattern, word.replacement);
    rules_.emplace_back(Pattern(std::move(pattern)), rule.replacement);
  }
}

std::optional<std::string> NameRules::apply_first(std::string_view name) const {
  for (const auto& [pattern, replacement] : rules_) {
    if (pattern.matches(name)) return pattern.replace(name, replacement);
  }
  return std::nullopt;
}

std::string NameRules::apply_all(std::string_view name) const {
  std::string result(name);
  for (const auto& [pattern, replacement] : rules_) {
    if (pattern.matches(result)) result = pattern.replace(result, replacement);
  }
  return result;
}

}  // namespace rabbitmq_graph
