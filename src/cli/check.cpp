#include "rabbitmq_graph/cli/filter_arguments.hpp"
#include "rabbitmq_graph/cli/output_arguments.hpp"
#include "rabbitmq_graph/cli/source_arguments.hpp"
#include "rabbitmq_graph/reports/check_report.hpp"
#include "rabbitmq_graph/sources/rules_file.hpp"
#include "rabbitmq_graph/views/report_filter.hpp"

namespace rabbitmq_graph {
namespace {

struct CheckArguments {
  HouseRules rules;
  bool strict = false;
  SourceArguments source;
  Filter filter;
  OutputArguments output;
  std::vector<std::string> formats{"text", "json", "junit"};
};

int run_check(const CheckArguments& arguments) {
  const OutputArguments& output = arguments.output;
  const std::string format = output.choose_format(arguments.formats);
  LoadedSource source = load_source(arguments.source);
  const Graph graph(source.topology);
  require_focus(arguments.filter, {&graph});
  const CheckResult result =
      check_topology(graph, arguments.rules, select_for_report(graph, arguments.filter));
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
  const auto take_rules = [&rules = arguments->rules](const std::string& path) {
    rules = read_rules(read_document(path), builtin_check_ids());
  };
  Command command{"check",
                  "Find faults, and breaches of house rules",
                  {"rabbitmq-graph check",
                   "rabbitmq-graph check --read-topology=definitions.json --rules=rules.yaml --strict",
                   "rabbitmq-graph check --include='^billing' -o report.xml"},
                  {{"--rules", "FILE", "House rules, and findings to ignore (YAML)", take_rules},
                   {"--strict", "", "Exit with 1 for warnings too", into(arguments->strict)}},
                  [arguments] { return run_check(*arguments); }};
  command.add(source_options(arguments->source));
  command.add(filter_options(arguments->filter));
  command.add({format_option(arguments->output, arguments->formats), output_option(arguments->output)});
  return command;
}

}  // namespace rabbitmq_graph
