#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rabbitmq_graph {

/// A variable's value, unless it is unset or empty.
std::optional<std::string> environment(const char* name);

bool stdout_is_terminal();

/// Whether stdout is a terminal and NO_COLOR is not set.
bool stdout_takes_colour();

/// One line on stderr, with control characters taken out.
void notice(std::string_view message);

/// Rewrites the status line on stderr, on a terminal only. Empty text clears it, and so does a notice.
void progress(std::string_view text);

}  // namespace rabbitmq_graph
