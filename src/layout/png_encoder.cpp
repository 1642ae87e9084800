#include "layout/png_encoder.hpp"

#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <climits>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

namespace rabbitmq_graph {
namespace {

constexpr std::size_t palette_size = 256;

png_color colour_of(std::uint32_t pixel) {
  return {static_cast<png_byte>(pixel >> 16U), static_cast<png_byte>(pixel >> 8U),
          static_cast<png_byte>(pixel)};
}

int distance(png_color a, png_color b) {
  const auto square = [](int difference) { return difference * difference; };
  return square(a.red - b.red) + square(a.green - b.green) + square(a.blue - b.blue);
}

/// The commonest colours, which are the flat ones, and then the edge tones that these serve worst.
std::vector<png_color> choose_palette(std::span<const std::uint32_t> pixels) {
  constexpr std::size_t samples = 400'000;
  std::unordered_map<std::uint32_t, std::size_t> counts;
  const std::size_t stride = (pixels.size() / samples) | 1U;
  for (std::size_t i = 0; i < pixels.size(); i += stride) ++counts[pixels[i]];
  std::vector<std::pair<std::size_t, std::uint32_t>> ranked;
  ranked.reserve(counts.size());
  for (const auto& [pixel, count] : counts) ranked.emplace_back(count, pixel);
  std::sort(ranked.rbegin(), ranked.rend());

  std::vector<png_color> palette;
  std::vector<int> errors(ranked.size(), INT_MAX);
  for (std::size_t next = 0; palette.size() < palette_size && errors[next] > 0;) {
    palette.push_back(colour_of(ranked[next].second));
    std::size_t worst = 0;
    for (std::size_t i = 0; i < ranked.size(); ++i) {
      errors[i] = std::min(errors[i], distance(colour_of(ranked[i].second), palette.back()));
      const std::size_t harm = ranked[i].first * static_cast<std::size_t>(errors[i]);
      if (harm > worst) std::tie(worst, next) = std::pair(harm, i);
    }
  }
  return palette;
}

class PaletteIndex {
 public:
  explicit PaletteIndex(const std::vector<png_color>& palette) : palette_(palette) {}

  png_byte of(std::uint32_t pixel) {
    Known& known = cache_[(pixel * 0x9E3779B1U) >> 16U];
    if (known.pixel != pixel) {
      const png_color colour = colour_of(pixel);
      const auto nearest = std::min_element(palette_.begin(), palette_.end(), [&](png_color a, png_color b) {
        return distance(a, colour) < distance(b, colour);
      });
      known = {pixel, static_cast<png_byte>(nearest - palette_.begin())};
    }
    return known.index;
  }

 private:
  struct Known {
    std::uint32_t pixel = 0;
    png_byte index = 0;
  };
  const std::vector<png_color>& palette_;
  std::vector<Known> cache_ = std::vector<Known>(1U << 16U);
};

void append_bytes(png_structp png, png_bytep data, std::size_t size) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(data), size);
}

}  // namespace

std::string encode_png(std::span<const std::uint32_t> pixels, std::uint32_t width) {
  const std::vector<png_color> palette = choose_palette(pixels);
  std::string bytes;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_set_write_fn(png, &bytes, append_bytes, nullptr);
  png_set_IHDR(png, info, width, static_cast<std::uint32_t>(pixels.size() / width), 8, PNG_COLOR_TYPE_PALETTE,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_PLTE(png, info, palette.data(), static_cast<int>(palette.size()));
  png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
  png_set_compression_level(png, Z_BEST_SPEED);
  png_set_check_for_invalid_index(png, 0);
  png_write_info(png, info);

  PaletteIndex index(palette);
  std::vector<png_byte> row(width);
  for (std::size_t start = 0; start < pixels.size(); start += width) {
    const auto colours = pixels.subspan(start, width);
    std::transform(colours.begin(), colours.end(), row.begin(), [&](auto pixel) { return index.of(pixel); });
    png_write_row(png, row.data());
  }
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
  return bytes;
}

}  // namespace rabbitmq_graph
