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
  const auto take_focus = [&filter](const std::string& name) {
    if (!name.empty()) filter.focus.push_back(name);
  };
  const auto take_direction = [&filter](const std::string& way) {
    if (way != "up" && way != "down" && way != "both")
      throw Error("--direction is up, down or both, not \"{}\"", way);
    if (filter.focus.empty()) throw Error("--direction starts from --focus; give that too");
    if (way != "both") filter.direction = way == "up" ? Direction::upstream : Direction::downstream;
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
      {"--focus",
       "NAME",
       "Only what is upstream and downstream of NAME, or of KIND:NAME; repeatable",
       take_focus,
       {},
       true},
      {"--direction",
       "WAY",
       "From the focus: up to its senders, down to its readers, or both (default)",
       take_direction,
       {"up", "down", "both"}},
      {"--depth", "N", "How many steps from the focus (default: all the way)", take_depth},
  };
  return in_group("Filter", std::move(options));
}

}  // namespace rabbitmq_graph
