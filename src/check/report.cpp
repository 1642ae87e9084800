#include "rabbitmq_graph/check/report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace rabbitmq_graph {
namespace {

std::string subject(const Finding& finding, bool name_vhost) {
  return finding.kind + " " + finding.name +
         (name_vhost && !finding.vhost.empty() ? " in vhost " + finding.vhost : "");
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

std::string check_text(const CheckResult& result, bool name_vhosts, Painter paint) {
  std::string text;
  std::string caveats;
  for (const Verdict& verdict : result.verdicts) {
    const std::string lead = paint(verdict.severity == Severity::error ? Tint::red : Tint::yellow,
                                   fmt::format("{}[{}]", name_of(verdict.severity), verdict.id));
    for (const Finding& finding : verdict.findings) {
      text += lead + " " + paint(Tint::bold, subject(finding, name_vhosts)) + " " + visible(finding.message) +
              "\n";
      for (const std::string& line : finding.path) text += "    " + visible(line) + "\n";
    }
    if (!verdict.findings.empty()) text += "  " + paint(Tint::faint, verdict.advice) + "\n\n";
    if (!verdict.unchecked.empty())
      caveats += paint(Tint::faint, verdict.id + " is " + caveat(verdict) + ".") + "\n";
  }
  std::string summary = count_of(result.count(Severity::error), "error") + ", " +
                        count_of(result.count(Severity::warning), "warning");
  if (result.silenced > 0) summary += fmt::format(", {} ignored", result.silenced);
  return text + caveats + paint(Tint::bold, summary + ".") + "\n";
}

std::string check_json(const CheckResult& result) {
  using Json = nlohmann::ordered_json;
  Json findings = Json::array();
  Json unchecked = Json::array();
  for (const Verdict& verdict : result.verdicts) {
    for (const Finding& finding : verdict.findings) {
      findings.push_back({{"id", verdict.id},
                          {"severity", name_of(verdict.severity)},
                          {"kind", finding.kind},
                          {"name", finding.name},
                          {"vhost", finding.vhost},
                          {"message", subject(finding, false) + " " + finding.message},
                          {"advice", verdict.advice}});
      if (!finding.path.empty()) findings.back()["path"] = finding.path;
    }
    if (!verdict.unchecked.empty()) unchecked.push_back({{"id", verdict.id}, {"unseen", verdict.unchecked}});
  }
  const Json report{{"errors", result.count(Severity::error)},
                    {"warnings", result.count(Severity::warning)},
                    {"ignored", result.silenced},
                    {"findings", std::move(findings)},
                    {"unchecked", std::move(unchecked)}};
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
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
      for (const std::string& line : finding.path) body += "  " + xml(line) + "\n";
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
