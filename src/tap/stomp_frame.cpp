#include "tap/stomp_frame.hpp"

#include <algorithm>
#include <charconv>
#include <utility>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/io/limits.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::string_view special = "\\\r\n:";
constexpr std::string_view stand_ins = "\\rnc";

std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    const std::size_t index = special.find(letter);
    if (index != std::string_view::npos) result += '\\';
    result += index == std::string_view::npos ? letter : stand_ins[index];
  }
  return result;
}

std::string unescaped(std::string_view text) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t index =
        text[i] == '\\' && i + 1 < text.size() ? stand_ins.find(text[i + 1]) : std::string_view::npos;
    result += index == std::string_view::npos ? text[i] : special[index];
    if (index != std::string_view::npos) ++i;
  }
  return result;
}

std::optional<std::size_t> stated_length(const StompFrame& frame) {
  const std::string_view text = frame.header("content-length");
  if (text.empty()) return std::nullopt;
  std::size_t length = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), length);
  if (failure != std::errc() || end != text.data() + text.size() || length > max_input_bytes) {
    throw Error("a STOMP frame has a content-length that is malformed or above {} MiB", max_input_mib);
  }
  return length;
}

}  // namespace

std::string_view StompFrame::header(std::string_view name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string_view() : found->second;
}

std::string StompFrame::bytes() const {
  std::string text = command + "\n";
  for (const auto& [name, value] : headers) {
    // The version, and so the escaping, is not agreed until after CONNECT.
    if (command == "CONNECT" && value.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos) {
      throw Error("STOMP cannot send a line break in the {}", name);
    }
    text += escaped(name) + ":" + (command == "CONNECT" ? value : escaped(value)) + "\n";
  }
  return text + "\n" + body + '\0';
}

void StompParser::append(std::string_view bytes) {
  buffer_.erase(0, std::exchange(start_, 0));
  buffer_ += bytes;
  if (buffer_.size() > max_input_bytes) throw Error("a STOMP frame is larger than {} MiB", max_input_mib);
}

/// Reads whole lines into `frame_`, up to the empty one that ends its headers.
bool StompParser::read_head() {
  while (true) {
    const std::size_t end = buffer_.find('\n', start_ + searched_);
    std::string_view line = std::string_view(buffer_).substr(start_, end - start_);
    if (!frame_ &&
        line.substr(searched_).find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ\r") != std::string_view::npos) {
      throw Error("the answer is not STOMP; check the scheme and the port, which is usually 61613");
    }
    searched_ = end == std::string::npos ? line.size() : 0;
    if (end == std::string::npos) return false;
    start_ = end + 1;
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (!frame_) {
      if (!line.empty()) frame_ = StompFrame{std::string(line)};
    } else if (line.empty()) {
      return true;
    } else {
      const std::size_t colon = std::min(line.find(':'), line.size());
      frame_->headers.emplace(unescaped(line.substr(0, colon)),
                              unescaped(line.substr(std::min(colon + 1, line.size()))));
    }
  }
}

std::optional<StompFrame> StompParser::next() {
  in_body_ = in_body_ || read_head();
  if (!in_body_ || !frame_) return std::nullopt;
  const std::optional<std::size_t> length = stated_length(*frame_);
  const std::size_t end = length ? start_ + *length : buffer_.find('\0', start_ + searched_);
  if (end >= buffer_.size()) {
    searched_ = buffer_.size() - start_;
    return std::nullopt;
  }
  if (buffer_[end] != '\0') throw Error("a STOMP frame is longer than its content-length");
  frame_->body = buffer_.substr(start_, end - start_);
  start_ = end + 1;
  searched_ = 0;
  in_body_ = false;
  return std::exchange(frame_, std::nullopt);
}

}  // namespace rabbitmq_graph
