#include "targets.hpp"

#include <filesystem>
#include <fstream>
#include <map>
#include <stdexcept>

#include "cli/filter_arguments.hpp"
#include "cli/option_parser.hpp"
#include "cli/output_arguments.hpp"
#include "echo_server.hpp"
#include "rabbitmq_graph/check/check.hpp"
#include "rabbitmq_graph/check/rules_file.hpp"
#include "rabbitmq_graph/diff/alignment.hpp"
#include "rabbitmq_graph/diff/diff.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/flow/headers.hpp"
#include "rabbitmq_graph/flow/route.hpp"
#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/model/application_names.hpp"
#include "rabbitmq_graph/model/temporary_names.hpp"
#include "rabbitmq_graph/sources/load.hpp"
#include "rabbitmq_graph/sources/snapshot.hpp"
#include "rabbitmq_graph/support/pattern_set.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/support/url.hpp"
#include "rabbitmq_graph/tap/mirror_names.hpp"
#include "rabbitmq_graph/views/diff_view.hpp"
#include "rabbitmq_graph/views/report_filter.hpp"
#include "rabbitmq_graph/wiki/markers.hpp"
#include "tap/stomp_frame.hpp"

using namespace rabbitmq_graph;

namespace {

constexpr const char* shop_path = RABBITMQ_GRAPH_ROOT "/examples/shop/topology.json";

const Topology& shop() {
  static const Topology topology = load_topology({.read_topology = shop_path});
  return topology;
}

/// One for all inputs: a port for each would use them up.
EchoServer& server() {
  static EchoServer echo;
  return echo;
}

void require(bool holds, const char* what) {
  if (!holds) throw std::logic_error(what);
}

/// Whatever was read must draw, compare and save, and its snapshot must read back the same.
void use(const Topology& topology) {
  const Graph graph(topology);
  const Filter focus{.focus = {graph.vertices().empty() ? "" : graph.vertices().back().ref.name}};
  for (const Diagram& diagram :
       {flow_view(graph), apps_view(graph), services_view(graph), services_view(graph, {focus}),
        flow_view(graph, {focus}), apps_view(graph, {}, {focus})}) {
    for (const char* format : {"dot", "json", "markdown", "mermaid", "mediawiki", "csv"})
      find_format(format)->render({diagram});
  }
  const std::string snapshot = write_snapshot(topology);
  try {
    // Bytes that are not UTF-8 are replaced on the way, which may merge or reorder names.
    require(write_snapshot(read_snapshot({"snapshot", snapshot})) == snapshot ||
                snapshot.find("\uFFFD") != std::string::npos,
            "a snapshot reads back differently");
  } catch (const Error& error) {
    throw std::logic_error(std::string("a snapshot does not read back: ") + error.what());
  }
  const Compared side{graph, select_for_report(graph, {})};
  require(diff_topologies(side, side).differences.empty(), "a topology differs from itself");
  const Graph other_graph(shop());
  const Compared other{other_graph, select_for_report(other_graph, {})};
  diff_view(other, side, diff_topologies(other, side));
  check_topology(graph, {}, side.selection);
  if (!topology.bindings.empty())
    trace_route(graph, {topology.bindings[0].source, topology.bindings[0].routing_key});
}

/// The input as a file, since a store or a folder can only be opened by its path.
class ScratchFile {
 public:
  explicit ScratchFile(const std::string& input) { std::ofstream(path, std::ios::binary) << input; }
  ~ScratchFile() {
    std::error_code ignored;
    for (const char* ending : {"", "-wal", "-shm"}) std::filesystem::remove(path + ending, ignored);
  }

  const std::string path =
      std::filesystem::temp_directory_path() / ("fuzz-input-" + std::to_string(::getpid()));
};

void fuzz_file(const std::string& input) {
  const ScratchFile file(input);
  use(load_topology({.read_topology = shop_path, .with = {file.path}}));
  use(load_topology({.read_topology = file.path}));
}

/// A plan is also both sides of a diff.
void fuzz_terraform(const std::string& input) {
  const ScratchFile file(input);
  Topology before = load_topology({.read_topology = file.path, .before_plan = true});
  Topology after = load_topology({.read_topology = file.path});
  use(after);
  share_declared_vhosts(before, after);
  fill_unknowns(before, after);
  const Graph old_graph(before);
  const Graph new_graph(after);
  diff_topologies({old_graph, select_for_report(old_graph, {})},
                  {new_graph, select_for_report(new_graph, {})});
}

void fuzz_bus_layout(const std::string& input) {
  const Topology topology = load_topology({.read_topology = ScratchFile(input).path});
  const Graph graph(topology);
  for (const Diagram& diagram : {flow_view(graph), apps_view(graph)}) render_html({diagram, "bus"});
}

void fuzz_management_api(const std::string& input) {
  use(load_topology({.url = server().answering(input), .stats = true, .no_wait = true}));
}

void fuzz_jolokia(const std::string& input) {
  use(load_topology({.activemq_url = server().answering(input), .stats = true}));
}

void fuzz_rules(const std::string& input) {
  const Graph graph(shop());
  check_topology(graph, read_rules({"input", input}, builtin_check_ids()), select_for_report(graph, {}));
}

void fuzz_markers(const std::string& input) {
  for (const Block& block :
       find_blocks(input, input.size() % 2 == 0 ? Markup::markdown : Markup::wikitext, "page")) {
    require(block.begin <= block.end && block.end <= input.size(), "a block lies outside its page");
    Filter filter;
    OutputArguments output;
    parse_options(view_options(output), block.options);
    parse_options(filter_options(filter), block.options);
  }
}

void fuzz_stomp(const std::string& input) {
  StompParser parser;
  for (std::size_t at = 0; at < input.size(); at += 7) {
    parser.append(std::string_view(input).substr(at, 7));
    while (const auto frame = parser.next())
      mirrored_queue(usual_mirror_names(), frame->header("destination"));
  }
}

/// A pattern, and on the next line a name.
void fuzz_pattern(const std::string& input) {
  const auto lines = split(input, '\n');
  const Pattern pattern{std::string(lines.front())};
  const bool matches = pattern.matches(lines.back());
  PatternSet set;
  set.add(pattern);
  require(!matches || !set.candidates(lines.back()).empty(), "a set misses a pattern");
}

void fuzz_names(const std::string& input) {
  require(visible(visible(input)) == visible(input), "visible text is not visible");
  parse_url(input);
  without_credentials(input);
  temporary_pattern(input, true);
  name_application({input, input, input}, {});
  Arguments headers;
  add_header(headers, input);
}

}  // namespace

void run_fuzz_target(const std::string& target, const std::string& input) {
  static const std::map<std::string, void (*)(const std::string&)> targets{
      {"json", fuzz_file},       {"xml", fuzz_file},           {"notes", fuzz_file},
      {"wishbone", fuzz_file},   {"store", fuzz_file},         {"api", fuzz_management_api},
      {"jolokia", fuzz_jolokia}, {"rules", fuzz_rules},        {"markers", fuzz_markers},
      {"stomp", fuzz_stomp},     {"names", fuzz_names},        {"layout", fuzz_bus_layout},
      {"pattern", fuzz_pattern}, {"manifests", fuzz_file},     {"embedded", fuzz_file},
      {"asyncapi", fuzz_file},   {"terraform", fuzz_terraform}};
  try {
    targets.at(target)(input);
  } catch (const Error&) {
    // A refusal is the right answer to most inputs.
  }
}
