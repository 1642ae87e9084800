#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rabbitmq_graph {

/// Boxes are sized for the first of these, the widest sans-serif face in common use.
inline constexpr std::string_view font_family = "DejaVu Sans,Verdana,sans-serif";

struct Font {
  double size = 0;
  double line_height = 0;
  bool bold = false;
};

// Each size is a whole number of pixels at 96 dpi, where Pango rounds its letter spacing.
inline constexpr Font heading_font{15, 20, true};
inline constexpr Font section_font{12, 15, true};
inline constexpr Font name_font{12, 15, false};
inline constexpr Font detail_font{9.75, 13, false};

/// In points. It comes from a table, so a layout needs no font and is the same on every machine.
double text_width(std::string_view text, const Font& font);

/// Breaks a `visible` line, after a separator where it can. What does not fit in a dozen lines becomes `…`.
std::vector<std::string> wrap(std::string_view text, const Font& font, double width);

}  // namespace rabbitmq_graph
