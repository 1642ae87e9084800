#include <algorithm>

#include "cli/filter_arguments.hpp"
#include "cli/loading.hpp"
#include "cli/output_arguments.hpp"
#include "rabbitmq_graph/check/report.hpp"
#include "rabbitmq_graph/check/rules_file.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/model/policies.hpp"
#include "rabbitmq_graph/views/report_filter.hpp"

namespace rabbitmq_graph {
namespace {

struct CheckArguments {
  std::optional<std::string> rules_path;
  bool strict = false;
  bool stats = false;
  bool unused = false;
  std::optional<BrokerVersion> version;
  SourceArguments source;
  Filter filter;
  OutputArguments output;
  std::vector<std::string> formats{"text", "json", "junit"};
};

/// Without them `--stats` would pass on a broker in any state.
void require_statistics(const Topology& topology) {
  const auto is_blind = [](const Unseen& gap) {
    return gap.aspect == Aspect::consumers && gap.vhost.empty();
  };
  if (std::ranges::any_of(topology.unseen, is_blind))
    throw Error("--stats needs the broker's statistics, which are turned off");
}

/// Policies apply by the rules of the version too.
void move_to_version(Topology& topology, BrokerVersion version) {
  topology.broker_version = version;
  const auto knows_policies = [&](const std::string& vhost) {
    return topology.knows(Aspect::settings, vhost);
  };
  if (std::ranges::all_of(topology.vhosts, knows_policies)) apply_policies(topology);
}

BrokerVersion version_argument(const std::string& text) {
  const auto version = parse_broker_version(text);
  if (!version) throw Error("--broker-version takes a RabbitMQ version such as 4.2, not \"{}\"", text);
  return *version;
}

int run_check(CheckArguments arguments) {
  const OutputArguments& output = arguments.output;
  const std::string format = output.choose_format(arguments.formats);
  const HouseRules rules = arguments.rules_path
                               ? read_rules(read_document(*arguments.rules_path), builtin_check_ids())
                               : HouseRules{};
  const CheckOptions options{arguments.stats, arguments.unused, arguments.version.has_value()};
  if (arguments.stats && !arguments.source.source.read_topology.empty())
    throw Error("--stats needs a live broker: no file holds figures");
  arguments.source.source.stats = arguments.stats || arguments.unused;
  const auto check = [&](const Graph& graph) {
    return check_topology(graph, rules, select_for_report(graph, arguments.filter), options);
  };
  LoadedSource source = load_source(arguments.source, [&](const Topology& topology) {
    const Graph graph(topology);
    return may_miss_consumer(graph, check(graph), options);
  });
  if (arguments.stats) require_statistics(source.topology);
  if (arguments.version) move_to_version(source.topology, *arguments.version);
  const Graph graph(source.topology);
  require_matches(arguments.filter, {&graph});
  const CheckResult result = check(graph);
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
  Command command{
      "check",
      "Find faults, and breaches of house rules",
      {"rabbitmq-graph check", "rabbitmq-graph check --stats", "rabbitmq-graph check --broker-version=4.3",
       "rabbitmq-graph check --read-topology=definitions.json --rules=rules.yaml --strict",
       "rabbitmq-graph check --include='^billing' -o report.xml"},
      {{"--rules", "FILE", "House rules, and findings to ignore (YAML)",
        [&path = arguments->rules_path](const std::string& value) { path = value; }},
       {"--strict", "", "Exit with 1 for warnings too", into(arguments->strict)},
       {"--stats", "", "Also tell where messages pile up right now, and why", into(arguments->stats)},
       {"--unused", "", "Also list what nothing seems to use", into(arguments->unused)},
       {"--broker-version", "VERSION", "Judge by the rules of this RabbitMQ, as before an upgrade",
        [&version = arguments->version](const std::string& value) { version = version_argument(value); }}},
      [arguments] { return run_check(*arguments); }};
  command.add(source_options(arguments->source));
  command.add(filter_options(arguments->filter));
  command.add({format_option(arguments->output, arguments->formats), output_option(arguments->output)});
  return command;
}

}  // namespace rabbitmq_graph
