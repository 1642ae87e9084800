#include "rabbitmq_graph/support/secrets.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "rabbitmq_graph/support/pattern.hpp"

namespace rabbitmq_graph {
namespace {

// Each pattern matches the secret alone: `\K` drops what led up to it. Repeats are possessive or bounded, so
// that long text takes linear time.

const std::string secret_word =
    "(?:pass(?:word|wd|phrase)|pwd|secret|token|(?:api|access|account|private|secret|signing)[-_.]?key)";

/// In quotes, or up to the next field of a connection string, or one word. `*` and `#` are a key's wildcards.
const std::string assigned_value =
    R"((?:\[secret\]|"[^"]*+"|'[^']*+'|\{[^}]*+\}|(?![*#](?:\.|$))(?:[^;\n]{1,256}+(?=;)|[^\s;]++)))";

const std::vector<Pattern>& evident_secrets() {
  static const std::vector<Pattern> patterns{
      // A password that nobody encoded may hold any character, so it runs to the last @ before the next URL.
      Pattern(R"(://\K[^\s:/@?\[]*+:(?!\d{1,5}[/,)])(?:(?![,("][a-z+]++://)\S){0,512}(?=@))"),
      Pattern("(?i)" + secret_word + R"( ?= ?\K)" + assigned_value),
      Pattern(
          R"((?i)https://(?:hooks\.[\w.-]++|[\w.-]{1,99}\.webhook\.office\.com|[\w.]++/api/webhooks)/\K\S++)"),
  };
  return patterns;
}

const std::vector<Pattern>& likely_secrets() {
  static const std::vector<Pattern> patterns{
      Pattern(R"(://\K[^\s/@]++(?=@))"),                              // a token for a login
      Pattern(R"(://\K[^\s:/@?\[]*+:(?!\d++(?!\w)|[${])[^\s@]++$)"),  // a login whose host was cut off
      Pattern(R"((?<![^\s=,;(])(?!mailto:)[\w.-]++:(?!//)\S{1,256}(?=@\w))"),  // a login with no scheme
      Pattern("(?i)" + secret_word + R"(["']?\s?:\s?\K(?!//))" + assigned_value),
      Pattern(R"((?i)(?:[?&](?:[\w-]{0,40}(?:key|sig|signature)|code|auth)|\bpass)=\K[^&;\s]++)"),
      Pattern(R"(\b(?:(?i:bearer) \K\S++|Basic \K(?=\S{0,99}[\d=A-Z])[\w+/=]{8,}+))"),
      Pattern(R"(\beyJ[\w-]++\.[\w-]++\.[\w-]*+)"),  // a JSON Web Token
      // A webhook's path is its password.
      Pattern(R"((?i)https?://(?=\S{0,200}hook)[^\s/]++/\K\S++)"),
      Pattern(
          R"(https?://[^\s/]++/\K(?=\S{0,200}(?:(?=[a-zA-Z]{0,15}\d)[a-zA-Z\d]{16}|-[\da-f]{12}\b))\S++)"),
  };
  return patterns;
}

std::string without_matches(std::string text, const std::vector<Pattern>& patterns) {
  if (!may_hold_secret(text)) return text;
  for (const Pattern& pattern : patterns) text = pattern.replace(text, removed_secret);
  return text;
}

std::string without_secrets_under(std::string_view name, const std::string& text) {
  // These must stay equal to the names of the objects that they point at.
  static const Pattern points_at_object("(?:exchange|queue|routing-key|exchange-key|-address)$");
  static const Pattern is_webhook("(?i)hook|callback");
  static const Pattern url_path(R"(https?://[^\s/]++/\K\S++)");
  if (points_at_object.matches(name)) return without_evident_secrets(text);
  return without_secrets(is_webhook.matches(name) ? url_path.replace(text, removed_secret) : text);
}

bool names_a_secret(std::string_view name) {
  static const Pattern pattern("(?i)(?:" + secret_word +
                               "|credentials?|authorization|cookie|signature|(?<![a-z])(?:pass|auth|jwt))$");
  return pattern.matches(name);
}

void remove_nested_secrets(std::string_view name, nlohmann::json& value) {
  if (value.is_boolean() || value.is_null()) return;
  if (names_a_secret(name)) {
    value = removed_secret;
  } else if (value.is_string()) {
    value = without_secrets_under(name, value.get_ref<const std::string&>());
  } else if (value.is_structured()) {
    for (const auto& item : value.items())
      remove_nested_secrets(value.is_object() ? std::string_view(item.key()) : name, item.value());
  }
}

}  // namespace

bool may_hold_secret(std::string_view text) {
  return std::ranges::any_of(text, [](char c) { return c == ':' || c == '=' || c == ' '; }) ||
         text.starts_with("eyJ");
}

std::string without_evident_secrets(std::string_view text) {
  return without_matches(std::string(text), evident_secrets());
}

std::string without_secrets(std::string_view text) {
  return without_matches(without_evident_secrets(text), likely_secrets());
}

Value without_secrets(std::string_view name, const Value& value) {
  auto json =
      value.is_string ? nlohmann::json(value.text) : nlohmann::json::parse(value.text, nullptr, false);
  remove_nested_secrets(name, json);
  if (json.is_string()) return {json.get<std::string>()};
  return json.is_structured() ? Value{json.dump(), false} : value;
}

}  // namespace rabbitmq_graph
