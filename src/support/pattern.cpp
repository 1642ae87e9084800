#include "rabbitmq_graph/support/pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>

#include "rabbitmq_graph/error.hpp"

namespace rabbitmq_graph {
namespace {

/// Real patterns on 255-byte names need a few thousand steps.
constexpr std::uint32_t step_limit = 200'000;
constexpr std::uint32_t heap_limit_kib = 16 * 1024;
/// Machine code costs about as much to make as this many interpreted matches.
constexpr int uses_before_jit = 100;

PCRE2_SPTR bytes(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

std::string message_of(int code) {
  std::array<PCRE2_UCHAR, 256> buffer{};
  pcre2_get_error_message(code, buffer.data(), buffer.size());
  return reinterpret_cast<const char*>(buffer.data());
}

}  // namespace

struct Pattern::Compiled {
  std::string source;
  std::unique_ptr<pcre2_code, decltype(&pcre2_code_free)> code{nullptr, pcre2_code_free};
  std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data{nullptr, pcre2_match_data_free};
  std::unique_ptr<pcre2_match_context, decltype(&pcre2_match_context_free)> limits{
      pcre2_match_context_create(nullptr), pcre2_match_context_free};
  int uses = 0;

  [[noreturn]] void fail(int result) const {
    throw Error("the pattern \"{}\" runs away ({}); simplify it, as by removing a nested repeat", source,
                message_of(result));
  }
};

Pattern::Pattern(std::string source) : compiled_(std::make_shared<Compiled>()) {
  int problem = 0;
  PCRE2_SIZE offset = 0;
  compiled_->code.reset(pcre2_compile(bytes(source), source.size(), 0, &problem, &offset, nullptr));
  if (!compiled_->code) {
    throw Error("\"{}\" is not a regular expression: {} at character {}", source, message_of(problem),
                offset + 1);
  }
  compiled_->source = std::move(source);
  compiled_->data.reset(pcre2_match_data_create_from_pattern(compiled_->code.get(), nullptr));
  pcre2_set_match_limit(compiled_->limits.get(), step_limit);
  pcre2_set_heap_limit(compiled_->limits.get(), heap_limit_kib);
}

bool Pattern::matches(std::string_view text) const {
  Compiled& self = *compiled_;
  if (self.uses < uses_before_jit && ++self.uses == uses_before_jit) {
    pcre2_jit_compile(self.code.get(), PCRE2_JIT_COMPLETE);
  }
  const int result =
      pcre2_match(self.code.get(), bytes(text), text.size(), 0, 0, self.data.get(), self.limits.get());
  if (result < PCRE2_ERROR_NOMATCH) self.fail(result);
  return result >= 0;
}

std::optional<std::vector<std::string>> Pattern::groups(std::string_view text) const {
  if (!matches(text)) return std::nullopt;
  const PCRE2_SIZE* offsets = pcre2_get_ovector_pointer(compiled_->data.get());
  std::vector<std::string> found(group_count() + 1);
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (offsets[2 * i] != PCRE2_UNSET)
      found[i] = text.substr(offsets[2 * i], offsets[2 * i + 1] - offsets[2 * i]);
  }
  return found;
}

std::string Pattern::replace(std::string_view text, std::string_view replacement) const {
  if (!matches(text)) return std::string(text);
  constexpr std::uint32_t options =
      PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH | PCRE2_SUBSTITUTE_UNSET_EMPTY;
  std::string result;
  PCRE2_SIZE size = text.size() + replacement.size() + 1;
  int outcome = PCRE2_ERROR_NOMEMORY;
  // A first pass that runs out of room leaves the size that is needed.
  for (int pass = 0; pass < 2 && outcome == PCRE2_ERROR_NOMEMORY; ++pass) {
    result.resize(size);
    outcome = pcre2_substitute(compiled_->code.get(), bytes(text), text.size(), 0, options,
                               compiled_->data.get(), compiled_->limits.get(), bytes(replacement),
                               replacement.size(), reinterpret_cast<PCRE2_UCHAR*>(result.data()), &size);
  }
  if (outcome < 0) compiled_->fail(outcome);
  result.resize(size);
  return result;
}

std::size_t Pattern::group_count() const { return pcre2_get_ovector_count(compiled_->data.get()) - 1; }

const std::string& Pattern::source() const { return compiled_->source; }

}  // namespace rabbitmq_graph
