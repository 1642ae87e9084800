#pragma once

#include <cstdint>
#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "rabbitmq_graph/model/topology.hpp"
#include "rabbitmq_graph/sources/document.hpp"

namespace rabbitmq_graph {

using Json = nlohmann::json;

/// Parses a whole document. Trailing commas pass; an error names the line and column.
Json parse_json(const Document& document);

/// Parses a document without holding it all. For `[row, ...]` the section is empty; for `{"key": [row, ...]}`
/// it is the key. Returns the top level with those lists emptied. An Error thrown by `on_row` gains the
/// row's place.
Json for_each_row(const Document& document,
                  const std::function<void(std::string_view section, Json& row)>& on_row);

/// A member of an object; null if it is absent or `object` is something else (the API sends `[]` for `{}`).
const Json& member(const Json& object, std::string_view key);

/// These give the fallback for an absent or null member, and throw Error for one of the wrong type.
std::string text_of(const Json& object, std::string_view key, std::string_view fallback = {});
bool flag_of(const Json& object, std::string_view key, bool fallback = false);
std::int64_t integer_of(const Json& object, std::string_view key, std::int64_t fallback = 0);
Arguments arguments_of(const Json& object, std::string_view key);

/// Throws Error if the member is absent.
std::string required_text(const Json& object, std::string_view key);

}  // namespace rabbitmq_graph
