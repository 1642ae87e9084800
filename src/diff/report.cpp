#include "rabbitmq_graph/diff/report.hpp"

#include <fmt/format.h>

#include <map>

#include "rabbitmq_graph/support/markdown_text.hpp"

namespace rabbitmq_graph {
namespace {

/// GitHub takes 65,536 characters in a comment.
constexpr std::size_t max_comment_bytes = 60'000;

std::string summary(const Diff& diff) {
  if (diff.differences.empty()) return "No differences";
  std::map<Change, std::size_t> counts;
  for (const Difference& difference : diff.differences) ++counts[difference.change];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [change, count] : counts) parts.push_back(fmt::format("{} {}", count, name_of(change)));
  return count_of(diff.differences.size(), "difference") + ": " + join(parts, ", ");
}

/// Like the table, it must fit in a comment.
std::string warnings_markdown(const Diff& diff) {
  std::string lines;
  std::size_t left_out = 0;
  for (const Difference& difference : diff.differences) {
    if (difference.warning.empty()) continue;
    if (lines.size() < max_comment_bytes / 8) {
      lines += "> - **" + markdown_text(difference.warning) + "**\n";
    } else {
      ++left_out;
    }
  }
  if (left_out > 0) lines += fmt::format("> - and {} more\n", left_out);
  return lines.empty() ? "" : "\n> [!WARNING]\n" + lines;
}

}  // namespace

std::string diff_text(const Diff& diff, Painter paint) {
  std::string text;
  std::string_view vhost;
  for (const Difference& difference : diff.differences) {
    if (diff.several_vhosts && difference.vhost != vhost) {
      vhost = difference.vhost;
      text += (text.empty() ? "" : "\n") + paint(Tint::bold, "vhost " + difference.vhost) + "\n";
    }
    text += difference.change == Change::added     ? paint(Tint::green, "+ " + difference.text)
            : difference.change == Change::removed ? paint(Tint::red, "- " + difference.text)
                                                   : paint(Tint::yellow, "~ " + difference.text);
    text += '\n';
    for (const std::string& detail : difference.details) text += "    " + visible(detail) + "\n";
  }
  std::string warnings;
  for (const Difference& difference : diff.differences) {
    if (!difference.warning.empty())
      warnings += paint(Tint::red, "WARNING: " + difference.warning + ".") + "\n";
  }
  if (!warnings.empty()) text += "\n" + warnings;
  text += (text.empty() ? "" : "\n") + paint(Tint::bold, summary(diff) + ".") + "\n";
  if (!diff.uncompared.empty()) text += paint(Tint::faint, caveat_of(diff)) + "\n";
  if (!diff.affected.empty()) text += "\n" + affected_text(diff.affected, paint);
  return text;
}

std::string diff_markdown(const Diff& diff) {
  std::string text = "### Broker topology\n\n" + summary(diff) + ".\n" + warnings_markdown(diff);
  // A reviewer needs this before the bindings that cause it.
  text += affected_markdown(diff.affected, max_comment_bytes / 2);
  if (!diff.differences.empty()) {
    text += diff.several_vhosts ? "\n| | Vhost | Difference | Details |\n|---|---|---|---|\n"
                                : "\n| | Difference | Details |\n|---|---|---|\n";
  }
  for (std::size_t i = 0; i < diff.differences.size(); ++i) {
    const Difference& difference = diff.differences[i];
    std::vector<std::string> details;
    details.reserve(difference.details.size());
    for (const std::string& detail : difference.details) details.push_back(markdown_text(detail));
    const std::string row = fmt::format("| {} | {}{} | {} |\n",
                                        difference.change == Change::added     ? "+"
                                        : difference.change == Change::removed ? "-"
                                                                               : "~",
                                        diff.several_vhosts ? markdown_text(difference.vhost) + " | " : "",
                                        markdown_text(difference.text), join(details, "<br>"));
    if (text.size() + row.size() > max_comment_bytes) {
      text += fmt::format("\n{} more would not fit in a comment; `--format=text` lists them all.\n",
                          diff.differences.size() - i);
      break;
    }
    text += row;
  }
  if (!diff.uncompared.empty()) text += "\n" + markdown_text(caveat_of(diff)) + "\n";
  return text;
}

}  // namespace rabbitmq_graph
