#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace rabbitmq_graph {

struct StompFrame {
  std::string command;
  std::map<std::string, std::string, std::less<>> headers;
  std::string body;

  /// Empty if it is absent.
  std::string_view header(std::string_view name) const;

  /// As STOMP 1.2 sends it.
  std::string bytes() const;
};

/// Cuts a stream into STOMP 1.2 frames, in time that is linear however the stream arrives.
class StompParser {
 public:
  void append(std::string_view bytes);

  /// Nothing until a frame is whole. Throws Error for what is not STOMP, and past the limit on size.
  std::optional<StompFrame> next();

 private:
  bool read_head();

  std::string buffer_;
  std::size_t start_ = 0;     ///< Of what has not been parsed.
  std::size_t searched_ = 0;  ///< How much of that is known to hold no end.
  std::optional<StompFrame> frame_;
  bool in_body_ = false;
};

}  // namespace rabbitmq_graph
