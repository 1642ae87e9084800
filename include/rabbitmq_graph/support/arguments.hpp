#pragma once

#include <map>
#include <string>
#include <string_view>

namespace rabbitmq_graph {

/// One argument's value: a string as it is, or anything else as compact JSON (`5`, `true`, `[1,2]`).
struct Value {
  std::string text;
  bool is_string = true;
  auto operator<=>(const Value&) const = default;
};

using Arguments = std::map<std::string, Value, std::less<>>;

/// Null if there is no such argument.
const Value* find_value(const Arguments& arguments, std::string_view key);

/// `key=value, key=value`.
std::string describe(const Arguments& arguments);

/// Quotes a string that looks like JSON, so that the string "5" differs from the number 5.
std::string typed_text(const Value& value);

/// `key=value, key=value`, with typed values.
std::string typed_text(const Arguments& arguments);

}  // namespace rabbitmq_graph
