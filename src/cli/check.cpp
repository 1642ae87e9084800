#include <algorithm>

#include "cli/filter_arguments.hpp"
#include "cli/loading.hpp"
#include "cli/output_arguments.hpp"
#include "rabbitmq_graph/check/report.hpp"
#include "rabbitmq_graph/check/rules_file.hpp"
#include "rabbitmq_graph/views/report_filter.hpp"

namespace rabbitmq_graph {
namespace {

struct CheckArguments {
  std::optional<std::string> rules_path;
  bool strict = false;
  SourceArguments source;
  Filter filter;
  OutputArguments output;
  std::vector<std::string> formats{"text", "json", "junit"};
};

bool reports_absent_consumer(const Topology& topology, const HouseRules& rules, const Filter& filter) {
  const Graph graph(topology);
  const CheckResult result = check_topology(graph, rules, select_for_report(graph, filter));
  return std::ranges::any_of(result.verdicts, [](const Verdict& verdict) {
    return verdict.id == "unconsumed-queue" && !verdict.findings.empty();
  });
}

int run_check(const CheckArguments& arguments) {
  const OutputArguments& output = arguments.output;
  const std::string format = output.choose_format(arguments.formats);
  const HouseRules rules = arguments.rules_path
                               ? read_rules(read_document(*arguments.rules_path), builtin_check_ids())
                               : HouseRules{};
  LoadedSource source = load_source(arguments.source, [&](const Topology& topology) {
    return reports_absent_consumer(topology, rules, arguments.filter);
  });
  const Graph graph(source.topology);
  require_focus(arguments.filter, {&graph});
  const CheckResult result = check_topology(graph, rules, select_for_report(graph, arguments.filter));
  output.write(format == "json" ? check_json(result)
               : format == "junit"
                   ? check_junit(result, arguments.strict)
                   : check_text(result, source.topology.vhosts.size() > 1, {output.takes_colour()}));
  source.commit();
  const bool fails =
      result.count(Severity::error) > 0 || (arguments.strict && result.count(Severity::warning) > 0);
  return fails ? exit_finding : exit_fine;
}

}  // namespace

Command check_command() {
  const auto arguments = std::make_shared<CheckArguments>();
  Command command{"check",
                  "Find faults, and breaches of house rules",
                  {"rabbitmq-graph check",
                   "rabbitmq-graph check --read-topology=definitions.json --rules=rules.yaml --strict",
                   "rabbitmq-graph check --include='^billing' -o report.xml"},
                  {{"--rules", "FILE", "House rules, and findings to ignore (YAML)",
                    [&path = arguments->rules_path](const std::string& value) { path = value; }},
                   {"--strict", "", "Exit with 1 for warnings too", into(arguments->strict)}},
                  [arguments] { return run_check(*arguments); }};
  command.add(source_options(arguments->source));
  command.add(filter_options(arguments->filter));
  command.add({format_option(arguments->output, arguments->formats), output_option(arguments->output)});
  return command;
}

}  // namespace rabbitmq_graph
