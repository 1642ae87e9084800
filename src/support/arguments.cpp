#include "rabbitmq_graph/support/arguments.hpp"

#include <nlohmann/json.hpp>

#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {

const Value* find_value(const Arguments& arguments, std::string_view key) {
  const auto found = arguments.find(key);
  return found == arguments.end() ? nullptr : &found->second;
}

std::string describe(const Arguments& arguments) {
  std::string text;
  for (const auto& [key, value] : arguments) {
    text.append(text.empty() ? "" : ", ").append(key).append("=").append(value.text);
  }
  return text;
}

std::string typed_text(const Value& value) {
  const bool ambiguous = value.is_string && (value.text.empty() || nlohmann::json::accept(value.text));
  return ambiguous ? nlohmann::json(value.text).dump() : value.text;
}

std::string typed_text(const Arguments& arguments) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : arguments) parts.push_back(name + "=" + typed_text(value));
  return join(parts, ", ");
}

}  // namespace rabbitmq_graph
