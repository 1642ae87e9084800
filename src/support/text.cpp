#include "rabbitmq_graph/support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "rabbitmq_graph/support/pattern.hpp"

namespace rabbitmq_graph {
namespace {

struct Character {
  char32_t code;
  std::size_t length;
};

constexpr char32_t malformed = 0xFFFF;

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return {malformed, 1};
  char32_t code = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if ((byte & 0xC0U) != 0x80) return {malformed, 1};
    code = code << 6U | (byte & 0x3FU);
  }
  const bool overlong = code < (length == 4 ? 0x10000U : length == 3 ? 0x800U : 0x80U);
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return {overlong || surrogate || code > 0x10FFFF ? malformed : code, length};
}

/// C1 controls, line separators and the overrides that reorder the text around them.
bool is_invisible_control(char32_t code) {
  return (code >= 0x80 && code <= 0x9F) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (const auto& part : parts) {
    if (&part != parts.data()) joined += separator;
    joined += part;
  }
  return joined;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  result.reserve(text.size());
  for (std::size_t at = 0; !from.empty() && (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string with_plain_newlines(std::string_view text) {
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

std::string visible(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(text);
  std::string shown;
  while (!text.empty()) {
    const auto [code, length] = first_character(text);
    if (code < 0x20 || code == 0x7F) {
      shown += "\xE2\x90";  // Control Pictures, U+2400 onwards.
      shown += static_cast<char>(code == 0x7F ? 0xA1 : 0x80 + code);
    } else if (code == malformed || code == 0xFFFE) {
      shown += "\uFFFD";
    } else if (is_invisible_control(code)) {
      shown += fmt::format("\u2039U+{:04X}\u203A", static_cast<unsigned>(code));
    } else {
      shown += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return shown;
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    switch (c) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '\'': escaped += "&#39;"; break;
      default: escaped += c;
    }
  }
  return escaped;
}

std::string shell_word(std::string_view text) {
  static const Pattern plain(R"(^[\w@./-]+\z)");
  return plain.matches(text) ? std::string(text) : "'" + replace_all(text, "'", R"('\'')") + "'";
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  // Row `i` has the distance from the first `i` characters of `a` to each beginning of `b`. Three are kept.
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1), above[j] + 1, row[j - 1] + 1});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

std::string did_you_mean(std::string_view wrong, const std::vector<std::string>& candidates) {
  constexpr std::size_t longest_name = 255;
  const std::string typed = lower_case(wrong.substr(0, longest_name));
  const std::size_t too_far = std::max<std::size_t>(2, typed.size() / 3) + 1;
  const std::string* best = nullptr;
  const std::string* longer = nullptr;
  std::size_t best_distance = too_far;
  for (const auto& candidate : candidates) {
    const std::string known = lower_case(std::string_view(candidate).substr(0, longest_name));
    if (longer == nullptr && typed.size() >= 3 && known.find(typed) != std::string::npos) longer = &candidate;
    if (std::max(known.size(), typed.size()) - std::min(known.size(), typed.size()) >= best_distance)
      continue;
    const std::size_t distance = edit_distance(typed, known);
    if (distance < best_distance && distance < std::max(known.size(), typed.size())) {
      best = &candidate;
      best_distance = distance;
    }
  }
  if (best == nullptr) best = longer;
  return best == nullptr ? "" : fmt::format("; did you mean \"{}\"?", visible(*best));
}

}  // namespace rabbitmq_graph
