#pragma once

#include <string>
#include <string_view>

#include "rabbitmq_graph/support/arguments.hpp"

namespace rabbitmq_graph {

/// Stands where a secret was.
inline constexpr std::string_view removed_secret = "[secret]";

inline bool has_removed_secret(std::string_view text) {
  return text.find(removed_secret) != std::string_view::npos;
}

/// Removes what can only be a secret, such as a URL's password or what follows `password=`. This is for prose
/// and for the names of objects, where a mistake would make two things one.
std::string without_evident_secrets(std::string_view text);

/// Also removes what is likely to be one, such as `user:word@host` or a token in a URL's path.
std::string without_secrets(std::string_view text);

/// An argument's value without secrets, at any depth. A name like `x-api-key` makes all of it one.
Value without_secrets(std::string_view name, const Value& value);

/// A quick test that nearly every name fails, and so is spared the patterns.
bool may_hold_secret(std::string_view text);

}  // namespace rabbitmq_graph
