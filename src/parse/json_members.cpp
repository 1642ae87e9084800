#include "rabbitmq_graph/parse/json_members.hpp"

#include <charconv>

#include "rabbitmq_graph/error.hpp"

namespace rabbitmq_graph {
namespace {

[[noreturn]] void fail_type(std::string_view key, std::string_view wanted, const Json& found) {
  throw Error("\"{}\" must be {}, not {}", key, wanted, found.type_name());
}

}  // namespace

const Json& member(const Json& object, std::string_view key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::string text_of(const Json& object, std::string_view key, std::string_view fallback) {
  const Json& value = member(object, key);
  if (value.is_null()) return std::string(fallback);
  if (!value.is_string()) fail_type(key, "text", value);
  return value.get<std::string>();
}

std::string required_text(const Json& object, std::string_view key) {
  if (member(object, key).is_null()) throw Error("\"{}\" is missing", key);
  return text_of(object, key);
}

bool flag_of(const Json& object, std::string_view key, bool fallback) {
  const Json& value = member(object, key);
  if (value.is_null()) return fallback;
  if (value.is_boolean()) return value.get<bool>();
  // A broker imports "true" as it does true.
  if (value != "true" && value != "false") fail_type(key, "true or false", value);
  return value == "true";
}

std::int64_t integer_of(const Json& object, std::string_view key, std::int64_t fallback) {
  const Json& value = member(object, key);
  if (value.is_null()) return fallback;
  // Templates and spreadsheets write "5" and 5.0.
  const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  std::int64_t number = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (problem != std::errc() || (*end != '\0' && std::string_view(end) != ".0"))
    throw Error("\"{}\" must be a whole number", key);
  return number;
}

Arguments arguments_of(const Json& object, std::string_view key) {
  const Json& table = member(object, key);
  Arguments arguments;
  if (table.empty()) return arguments;
  if (!table.is_object()) fail_type(key, "an object", table);
  for (const auto& item : table.items()) {
    const Json& value = item.value();
    arguments.emplace(item.key(),
                      Value{value.is_string() ? value.get<std::string>() : value.dump(), value.is_string()});
  }
  return arguments;
}

}  // namespace rabbitmq_graph
