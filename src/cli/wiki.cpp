#include <algorithm>
#include <map>

#include "cli/filter_arguments.hpp"
#include "cli/loading.hpp"
#include "cli/option_parser.hpp"
#include "cli/rendering.hpp"
#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/model/merge.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/wiki/regeneration.hpp"

namespace rabbitmq_graph {
namespace {

struct WikiArguments {
  std::vector<std::string> pages;
  bool check = false;
  SourceArguments source;
  Filter filter;
};

struct Marker {
  Filter filter;
  OutputArguments output;
};

/// Anyone may have written the marker, so it gets no option that names a server or a file.
Marker parse_marker(const std::string& line, const std::vector<std::string>& formats) {
  Marker marker;
  Command allowed;
  allowed.add(view_options(marker.output));
  allowed.add(filter_options(marker.filter));
  allowed.add({{.names = "--vhost", .value = "NAME", .take = into(marker.filter.vhosts), .repeatable = true},
               format_option(marker.output, with_drawn_formats()),
               layout_option(marker.output)});
  try {
    parse_options(allowed.options, line);
  } catch (const Error& error) {
    throw Error("{} (a marker takes view, filter and format options only)", error.what());
  }
  std::string& format = marker.output.format;
  if (format.empty()) format = formats.front();
  if (std::find(formats.begin(), formats.end(), format) == formats.end()) {
    throw Error("this kind of page cannot show --format={}; use {}", format, join(formats, ", "));
  }
  return marker;
}

std::string render_marker(const Marker& marker, const Graph& graph, const Filter& command_line) {
  const Topology& topology = graph.topology();
  for (const std::string& vhost : marker.filter.vhosts) {
    if (!std::binary_search(topology.vhosts.begin(), topology.vhosts.end(), vhost)) {
      fail_unknown_vhost(vhost, topology.vhosts);
    }
  }
  return TopologyView(graph, {command_line, marker.filter}, marker.output).render(marker.output.format);
}

int run_wiki(const WikiArguments& arguments) {
  std::optional<Graph> graph;
  std::map<std::string, std::string> rendered;
  const MarkerReader read_marker = [&](const std::string& options, const std::vector<std::string>& formats) {
    const Marker marker = parse_marker(options, formats);
    return Drawing{marker.output.format, [&, marker, options] {
                     if (!rendered.contains(options)) {
                       rendered.emplace(options, render_marker(marker, *graph, arguments.filter));
                     }
                     return rendered.at(options);
                   }};
  };
  std::vector<PageUpdate> updates;
  updates.reserve(arguments.pages.size());
  for (const std::string& page : arguments.pages) {
    updates.emplace_back(page.find("://") == std::string::npos
                             ? open_file_page(page)
                             : open_mediawiki_page(page, arguments.source.source.transport, !arguments.check),
                         read_marker);
  }

  LoadedSource source = load_source(arguments.source);
  require_whole_cluster(source.topology, updates.front().name());
  graph.emplace(source.topology);
  for (PageUpdate& update : updates) update.draw();
  if (!arguments.check) {
    for (PageUpdate& update : updates) update.prepare();
  }
  for (PageUpdate& update : updates) write_summary(arguments.check ? update.stale_report() : update.commit());
  source.commit();
  const auto is_stale = [](const PageUpdate& update) { return update.is_stale(); };
  return arguments.check && std::any_of(updates.begin(), updates.end(), is_stale) ? exit_finding : exit_fine;
}

}  // namespace

Command wiki_command() {
  const auto arguments = std::make_shared<WikiArguments>();
  Command command{"wiki",
                  "Regenerate the marked parts of pages",
                  {"rabbitmq-graph wiki README.md --with=notes.yaml",
                   "rabbitmq-graph wiki docs/*.md --check --read-topology=topology.json",
                   "rabbitmq-graph wiki https://wiki.example.org/wiki/Messaging"},
                  {{.names = "PAGE",
                    .value = "PAGE",
                    .help = "A Markdown or wikitext file, or the URL of a MediaWiki page",
                    .take = into(arguments->pages),
                    .repeatable = true,
                    .required = true},
                   {"--check", "", "Change nothing; show what is stale, and exit with 1 if anything is",
                    into(arguments->check)}},
                  [arguments] { return run_wiki(*arguments); }};
  command.add(source_options(arguments->source));
  command.add(filter_options(arguments->filter));
  return command;
}

}  // namespace rabbitmq_graph
