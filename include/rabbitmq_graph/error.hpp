#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace rabbitmq_graph {

/// The job cannot be done. The message is one line that names the cause, the place and what to do;
/// `main` prints it and exits with 2.
class Error : public std::runtime_error {
 public:
  template <typename... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace rabbitmq_graph
