#include "cli/filter_arguments.hpp"

#include <charconv>

#include "rabbitmq_graph/error.hpp"

namespace rabbitmq_graph {
namespace {

std::function<void(const std::string&)> into_patterns(const char* flag, std::vector<Pattern>& patterns) {
  return [flag, &patterns](const std::string& source) {
    try {
      patterns.emplace_back(source);
    } catch (const Error& error) {
      throw Error("{}: {}", flag, error.what());
    }
  };
}

}  // namespace

std::vector<Option> filter_options(Filter& filter) {
  const auto take_depth = [&filter](const std::string& text) {
    std::size_t depth = 0;
    const auto result = std::from_chars(text.data(), text.data() + text.size(), depth);
    if (result.ec != std::errc() || *result.ptr != '\0')
      throw Error("--depth takes a whole number, not \"{}\"", text);
    if (filter.focus.empty()) throw Error("--depth counts from --focus; give that too");
    filter.depth = depth;
  };
  std::vector<Option> options{
      {"--include",
       "REGEX",
       "Only names that match, with their applications; repeatable",
       into_patterns("--include", filter.include),
       {},
       true},
      {"--exclude",
       "REGEX",
       "No names that match; repeatable",
       into_patterns("--exclude", filter.exclude),
       {},
       true},
      {"--focus", "NAME", "Only what is upstream and downstream of NAME, or of KIND:NAME",
       into(filter.focus)},
      {"--depth", "N", "How many steps from the focus (default: all the way)", take_depth},
  };
  return in_group("Filter", std::move(options));
}

}  // namespace rabbitmq_graph
