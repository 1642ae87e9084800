#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace rabbitmq_graph {

/// Opaque 0xAARRGGBB pixels as a PNG with a palette. Flat colours are kept exactly.
std::string encode_png(std::span<const std::uint32_t> pixels, std::uint32_t width);

}  // namespace rabbitmq_graph
