#pragma once

#include <cstddef>
#include <unordered_map>
#include <vector>

#include "rabbitmq_graph/parse/document.hpp"
#include "rabbitmq_graph/parse/json_members.hpp"

namespace rabbitmq_graph {

/// The documents of a JSON or YAML file as plain values, for formats that may be written in either.
class ParsedValues {
 public:
  ParsedValues() = default;
  ParsedValues(ParsedValues&&) = default;
  ParsedValues& operator=(ParsedValues&&) = default;

  /// The line on which an object starts, or the first line of a YAML block of text. 0 for anything else, and
  /// for a copy.
  std::size_t line_of(const Json& value) const {
    const auto found = lines_.find(identity(value));
    return found == lines_.end() ? 0 : found->second;
  }

  void set_line(const Json& value, std::size_t line) { lines_[identity(value)] = line; }

  std::vector<Json> documents;  ///< Without the empty ones.

 private:
  /// A value moves as the list around it grows, but what it holds stays where it is.
  static const void* identity(const Json& value) {
    if (value.is_object()) return value.get_ptr<const Json::object_t*>();
    return value.get_ptr<const Json::string_t*>();
  }

  std::unordered_map<const void*, std::size_t> lines_;
};

ParsedValues parse_json_values(const Document& document);

/// Types a plain scalar as Kubernetes does, so `5000` differs from `"5000"` and `yes` is true. Follows
/// aliases and
/// `<<`. Throws Error past the limits on size, nesting and expansion. No error quotes a value.
ParsedValues parse_yaml_values(const Document& document);

}  // namespace rabbitmq_graph
