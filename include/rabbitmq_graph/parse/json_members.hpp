#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "rabbitmq_graph/support/arguments.hpp"

namespace rabbitmq_graph {

using Json = nlohmann::json;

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
