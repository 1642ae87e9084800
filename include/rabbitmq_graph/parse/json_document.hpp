#pragma once

#include <functional>
#include <set>
#include <string_view>

#include "rabbitmq_graph/parse/document.hpp"
#include "rabbitmq_graph/parse/json_members.hpp"

namespace rabbitmq_graph {

/// Parses a whole document. Trailing commas pass; an error names the line and column.
Json parse_json(const Document& document);

using KeySet = std::set<std::string, std::less<>>;

/// The keys of an object's top level, until they suffice or a syntax error comes, which a reader will report.
KeySet top_level_keys(const Document& document, bool (*suffice)(const KeySet&));

/// Parses a document without holding it all. For `[row, ...]` the section is empty; for `{"key": [row, ...]}`
/// it is the key. Returns the top level with those lists emptied. An Error thrown by `on_row` gains the
/// row's place.
Json for_each_row(const Document& document,
                  const std::function<void(std::string_view section, Json& row)>& on_row);

/// The same, with the line on which each row starts.
Json for_each_placed_row(
    const Document& document,
    const std::function<void(std::string_view section, Json& row, std::size_t line)>& on_row);

}  // namespace rabbitmq_graph
