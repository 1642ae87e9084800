#include "rabbitmq_graph/io/terminal.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace rabbitmq_graph {
namespace {

bool status_line_shown = false;

void write_stderr(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

/// The last guard against a name that would move the cursor or start a new line.
std::string without_controls(std::string_view text) {
  std::string plain;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool c1_control = byte >= 0x80 && byte <= 0x9F && plain.ends_with('\xC2');
    if (c1_control) plain.pop_back();
    plain += byte < 0x20 || byte == 0x7F || c1_control ? '?' : c;
  }
  return plain;
}

}  // namespace

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

bool stdout_is_terminal() { return ::isatty(STDOUT_FILENO) == 1; }

bool stdout_takes_colour() {
  return stdout_is_terminal() && !environment("NO_COLOR") && environment("TERM") != "dumb";
}

void notice(std::string_view message) {
  progress("");
  write_stderr("rabbitmq-graph: " + without_controls(message) + "\n");
}

void progress(std::string_view text) {
  static const bool on_terminal = ::isatty(STDERR_FILENO) == 1 && environment("TERM") != "dumb";
  if (!on_terminal || (text.empty() && !status_line_shown)) return;
  status_line_shown = !text.empty();
  write_stderr("\r\x1b[K" + without_controls(text));
}

}  // namespace rabbitmq_graph
