#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace rabbitmq_graph {

/// Keeps empty parts, so "a..b" has three and "" has one.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string join(const std::vector<std::string>& parts, std::string_view separator);

std::string_view trim(std::string_view text);

std::string lower_case(std::string_view text);

std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

/// With each CRLF and each lone CR as LF.
std::string with_plain_newlines(std::string_view text);

/// Valid UTF-8 on one line: each control character becomes a visible stand-in (a newline is U+240A), and each
/// malformed byte U+FFFD. Every name passes through this before a terminal, a table or a picture shows it.
std::string visible(std::string_view text);

/// Escapes `& < > " '` for HTML and XML.
std::string escape_markup(std::string_view text);

/// In quotes, if a shell would otherwise not take it for one plain word.
std::string shell_word(std::string_view text);

/// "1 queue", "2 queues".
std::string count_of(std::size_t count, std::string_view noun);

/// How many slips of the hand lie between them: a character added, dropped or changed, or two swapped.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// `; did you mean "NAME"?` for the closest candidate, or nothing if none is close. Ends an error message.
std::string did_you_mean(std::string_view wrong, const std::vector<std::string>& candidates);

}  // namespace rabbitmq_graph
