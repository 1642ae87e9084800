#include "rabbitmq_graph/check/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "rabbitmq_graph/check/backlogs.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"

namespace rabbitmq_graph {
namespace {

using ReportJson = nlohmann::ordered_json;

/// A finding with its check.
using ReportItem = std::pair<const Verdict*, const Finding*>;

/// Backlogs come first, as one list with the worst at the top.
std::vector<ReportItem> items_of(const CheckResult& result) {
  std::vector<ReportItem> items;
  for (const Verdict& verdict : result.verdicts) {
    for (const Finding& finding : verdict.findings) items.emplace_back(&verdict, &finding);
  }
  std::ranges::stable_sort(items, {}, [](const ReportItem& item) {
    const auto& backlog = item.second->backlog;
    return std::tuple(!backlog, item.first->severity, backlog ? -*backlog->stats.messages : 0);
  });
  return items;
}

std::string subject(const Finding& finding, bool name_vhost) {
  return finding.kind + " " + finding.name +
         (name_vhost && !finding.vhost.empty() && finding.kind != "vhost" ? " in vhost " + finding.vhost
                                                                          : "");
}

std::string contact_list(const std::vector<Contact>& contacts) {
  std::vector<std::string> names;
  names.reserve(contacts.size());
  for (const auto& [name, owner, is_guess] : contacts)
    names.push_back((is_guess ? "perhaps " : "") + name + (owner.empty() ? "" : " (" + owner + ")"));
  return names.empty() ? "not known" : short_list(names);
}

std::vector<std::string> backlog_lines(const BacklogFacts& facts) {
  const Stats& stats = facts.stats;
  std::string figures =
      fmt::format("{} ready, {} unacknowledged", stats.ready(), stats.unacknowledged.value_or(0));
  if (stats.trend) {
    const double growth = stats.trend->growth;
    figures += growth == 0  ? ", steady"
               : growth > 0 ? ", growing by " + rate_text(growth)
                            : ", shrinking by " + rate_text(-growth);
  }
  return {figures,
          fmt::format("{}reader: {}; sender: {}", facts.owner.empty() ? "" : "owner: " + facts.owner + "; ",
                      contact_list(facts.readers), contact_list(facts.senders))};
}

/// Several names to a line.
std::vector<std::string> member_lines(const Findings& members) {
  constexpr std::size_t width = 96;
  std::vector<std::string> lines;
  for (const Finding& member : members) {
    if (!lines.empty()) lines.back() += ",";
    if (lines.empty() || lines.back().size() + member.name.size() > width) {
      lines.push_back(member.name);
    } else {
      lines.back() += " " + member.name;
    }
  }
  return lines;
}

ReportJson json_of(const std::vector<Contact>& contacts) {
  ReportJson list = ReportJson::array();
  for (const auto& [name, owner, is_guess] : contacts) {
    list.push_back({{"name", name}});
    if (!owner.empty()) list.back()["owner"] = owner;
    if (is_guess) list.back()["guessed"] = true;
  }
  return list;
}

ReportJson json_of(const Finding& finding) {
  ReportJson json{{"kind", finding.kind},
                  {"name", finding.name},
                  {"vhost", finding.vhost},
                  {"message", subject(finding, false) + " " + finding.message}};
  if (finding.place) json["file"] = *finding.place.file;
  if (finding.place.line > 0) json["line"] = finding.place.line;
  if (!finding.path.empty()) json["path"] = finding.path;
  for (const Finding& member : finding.members) json["objects"].push_back(json_of(member));
  if (!finding.backlog) return json;
  const auto& [stats, owner, readers, senders] = *finding.backlog;
  json.update({{"messages", *stats.messages},
               {"ready", stats.ready()},
               {"unacknowledged", stats.unacknowledged.value_or(0)},
               {"readers", json_of(readers)},
               {"senders", json_of(senders)}});
  if (stats.trend) json["growth"] = stats.trend->growth;
  if (!owner.empty()) json["owner"] = owner;
  return json;
}

std::string caveat(const Verdict& verdict) {
  return "not fully checked: the source does not show " + verdict.unchecked;
}

std::string xml(std::string_view text) { return escape_markup(visible(text)); }

std::string test_case(const Verdict& verdict, std::string_view name, std::string_view content) {
  return fmt::format("    <testcase classname=\"{}\" name=\"{}\">{}</testcase>\n", xml(verdict.id), xml(name),
                     content);
}

}  // namespace

std::vector<std::string> detail_lines(const Finding& finding) {
  if (finding.backlog) return backlog_lines(*finding.backlog);
  return finding.members.empty() ? finding.path : member_lines(finding.members);
}

std::string check_text(const CheckResult& result, bool name_vhosts, Painter paint) {
  std::string text;
  std::vector<const Verdict*> unadvised;
  const std::vector<ReportItem> items = items_of(result);
  for (auto item = items.begin(); item != items.end(); ++item) {
    const auto& [verdict, finding] = *item;
    text += fmt::format("{} {} {}{}\n",
                        paint(verdict->severity == Severity::error ? Tint::red : Tint::yellow,
                              fmt::format("{}[{}]", name_of(verdict->severity), verdict->id)),
                        paint(Tint::bold, subject(*finding, name_vhosts)), visible(finding->message),
                        finding->place ? " " + paint(Tint::faint, "(" + finding->place.text() + ")") : "");
    for (const std::string& line : detail_lines(*finding)) text += "    " + visible(line) + "\n";
    if (std::ranges::count(unadvised, verdict) == 0) unadvised.push_back(verdict);
    const auto next = std::next(item);
    if (next != items.end() && (next->first == verdict || next->second->backlog)) continue;
    for (const Verdict* each : unadvised)
      text += "  " + paint(Tint::faint, (unadvised.size() > 1 ? each->id + ": " : "") + each->advice) + "\n";
    text += "\n";
    unadvised.clear();
  }
  std::string caveats;
  for (const Verdict& verdict : result.verdicts) {
    if (!verdict.unchecked.empty())
      caveats += paint(Tint::faint, verdict.id + " is " + caveat(verdict) + ".") + "\n";
  }
  std::string summary = count_of(result.count(Severity::error), "error") + ", " +
                        count_of(result.count(Severity::warning), "warning");
  if (result.silenced > 0) summary += fmt::format(", {} ignored", result.silenced);
  return text + caveats + paint(Tint::bold, summary + ".") + "\n";
}

std::string check_json(const CheckResult& result) {
  ReportJson findings = ReportJson::array();
  for (const auto& [verdict, finding] : items_of(result)) {
    findings.push_back({{"id", verdict->id}, {"severity", name_of(verdict->severity)}});
    findings.back().update(json_of(*finding));
    findings.back()["advice"] = verdict->advice;
  }
  ReportJson unchecked = ReportJson::array();
  for (const Verdict& verdict : result.verdicts) {
    if (!verdict.unchecked.empty()) unchecked.push_back({{"id", verdict.id}, {"unseen", verdict.unchecked}});
  }
  const ReportJson report{{"errors", result.count(Severity::error)},
                          {"warnings", result.count(Severity::warning)},
                          {"ignored", result.silenced},
                          {"findings", std::move(findings)},
                          {"unchecked", std::move(unchecked)}};
  return report.dump(2, ' ', false, ReportJson::error_handler_t::replace) + "\n";
}

std::string check_junit(const CheckResult& result, bool strict) {
  std::string cases;
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::size_t skipped = 0;
  for (const Verdict& verdict : result.verdicts) {
    const bool fails = strict || verdict.severity == Severity::error;
    for (const Finding& finding : verdict.findings) {
      // CI servers merge cases of one name, and an object may have several findings.
      const std::string name = subject(finding, true) + " " + finding.message;
      std::string body = fmt::format("{}: {}\n", name_of(verdict.severity), xml(name));
      for (const std::string& line : detail_lines(finding)) body += "  " + xml(line) + "\n";
      if (finding.place) body += "  at " + xml(finding.place.text()) + "\n";
      body += xml(verdict.advice);
      cases += test_case(verdict, name,
                         fails ? fmt::format(R"(<failure type="{}" message="{}">{}</failure>)",
                                             name_of(verdict.severity), xml(name), body)
                               : "<system-out>" + body + "</system-out>");
    }
    tests += verdict.findings.size();
    failures += fails ? verdict.findings.size() : 0;
    if (!verdict.unchecked.empty()) {
      cases +=
          test_case(verdict, verdict.id, fmt::format(R"(<skipped message="{}"/>)", xml(caveat(verdict))));
      ++skipped;
      ++tests;
    } else if (verdict.findings.empty()) {
      cases += test_case(verdict, verdict.id, "");
      ++tests;
    }
  }
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="rabbitmq-graph check" tests="{}" failures="{}" errors="0" skipped="{}">
{}  </testsuite>
</testsuites>
)",
                     tests, failures, skipped, cases);
}

}  // namespace rabbitmq_graph
