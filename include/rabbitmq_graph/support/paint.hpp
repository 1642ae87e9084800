#pragma once

#include <string>
#include <string_view>

#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {

/// By its terminal code.
enum class Tint { bold = 1, faint = 2, red = 31, green = 32, yellow = 33 };

/// Makes text `visible`, and tints it if the output takes colour.
struct Painter {
  bool colour = false;

  std::string operator()(Tint tint, std::string_view text) const {
    return colour ? "\x1b[" + std::to_string(static_cast<int>(tint)) + "m" + visible(text) + "\x1b[0m"
                  : visible(text);
  }
};

}  // namespace rabbitmq_graph
