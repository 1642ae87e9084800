#include "rabbitmq_graph/layout/typography.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace rabbitmq_graph {
namespace {

constexpr std::size_t max_lines = 12;
constexpr double pixels_per_point = 96.0 / 72;
constexpr double bold_factor = 1.17;

/// DejaVu Sans from U+0020 to U+007E, in hundredths of an em.
constexpr std::array<std::uint8_t, 95> ascii_widths{
    32, 40, 46, 84, 64, 95, 78, 27, 39,  39, 50, 84, 32, 36, 32, 34, 64, 64, 64, 64, 64, 64, 64, 64,
    64, 64, 34, 34, 84, 84, 84, 53, 100, 68, 69, 70, 77, 63, 58, 77, 75, 29, 29, 66, 56, 86, 75, 79,
    60, 79, 69, 63, 61, 73, 68, 99, 69,  61, 69, 39, 34, 39, 84, 50, 50, 61, 63, 55, 63, 62, 35, 63,
    63, 28, 28, 58, 28, 97, 63, 61, 63,  63, 41, 52, 39, 63, 59, 82, 59, 59, 52, 64, 34, 64, 84};

/// Other characters get a generous width, by the length of their UTF-8: alphabets have two bytes, CJK and
/// symbols three, emoji four. The first byte carries it all.
double ems(unsigned char byte) {
  if (byte < 0x80) return ascii_widths[std::clamp<std::size_t>(byte, ' ', '~') - ' '] / 100.0;
  if (byte < 0xC0) return 0;
  if (byte < 0xE0) return 0.85;
  return byte < 0xF0 ? 1.02 : 1.35;
}

double advance(char byte, const Font& font) {
  const double pixels = ems(static_cast<unsigned char>(byte)) * font.size * pixels_per_point;
  const double weighted = font.bold ? pixels * bold_factor : pixels;
  return std::max(weighted, std::floor(weighted + 0.5)) / pixels_per_point;
}

/// How many bytes go on the first line.
std::size_t first_line_length(std::string_view text, const Font& font, double width) {
  double used = 0;
  std::size_t after_separator = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const double step = advance(text[i], font);
    used += step;
    if (step > 0 && used > width && i > 0) return after_separator > 0 ? after_separator : i;
    if (used > width / 2 && std::string_view(" .,-_/:").find(text[i]) != std::string_view::npos) {
      after_separator = i + 1;
    }
  }
  return text.size();
}

}  // namespace

double text_width(std::string_view text, const Font& font) {
  double width = 0;
  for (const char byte : text) width += advance(byte, font);
  return width;
}

std::vector<std::string> wrap(std::string_view text, const Font& font, double width) {
  std::vector<std::string> lines;
  while (!text.empty() && lines.size() < max_lines) {
    const std::size_t length = first_line_length(text, font, width);
    lines.emplace_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  if (!text.empty()) lines.back() += "…";
  return lines;
}

}  // namespace rabbitmq_graph
