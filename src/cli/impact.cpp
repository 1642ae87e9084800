#include <fmt/format.h>

#include <memory>
#include <set>

#include "cli/command.hpp"
#include "cli/loading.hpp"
#include "cli/output_arguments.hpp"
#include "cli/rendering.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/support/markdown_text.hpp"
#include "rabbitmq_graph/views/impact_view.hpp"

namespace rabbitmq_graph {
namespace {

struct ImpactArguments {
  std::string name;
  std::string path;
  SourceArguments source;
  OutputArguments output;
  std::vector<std::string> formats = with_drawn_formats({"text"});
};

std::string headline_of(const Impact& impact, const Ref& subject) {
  std::set<std::size_t> direct;
  std::set<std::size_t> all;
  for (const Harm& harm : impact.harms) {
    all.insert(harm.party);
    if (harm.direct) direct.insert(harm.party);
  }
  const std::string start = fmt::format("If {} goes, ", phrase(subject, subject.vhost));
  if (all.empty()) return start + "nobody is known to be hurt";
  const std::string more =
      all == direct ? "" : fmt::format(", and {} more may be", all.size() - direct.size());
  return start + fmt::format("{} {} hurt{}", direct.size(), direct.size() == 1 ? "is" : "are", more);
}

/// Nobody can be seen to lose what nobody is known to send.
std::vector<std::string> blind_spots(const Impact& impact, const Ref& subject) {
  const ServiceMap& map = impact.map;
  const auto is_its_own = [&](const Send& send) { return map.ref_of(send.sender) == subject; };
  const auto is_of_nobody = [](const Send& send) { return send.evidence == Evidence::unknown; };
  const bool may_be_it = lives_in_vhost(subject.kind) || std::ranges::none_of(map.sends, is_its_own);
  if (!may_be_it || std::ranges::none_of(map.sends, is_of_nobody)) return {};
  return {"Some senders are not known, so more may be hurt; a tap or notes would name them"};
}

int run_impact(const ImpactArguments& arguments) {
  const OutputArguments& output = arguments.output;
  const std::string format = output.choose_format(arguments.formats);
  LoadedSource source = load_source(with_file(arguments.source, "SOURCE", arguments.path));
  const Graph graph(source.topology);
  ServiceMap map = map_services(graph);
  const Ref subject = find_subject(map, arguments.name);
  const Impact impact = impact_of_removal(std::move(map), subject);

  Diagram diagram = impact_view(impact);
  const std::string headline = headline_of(impact, subject);
  const std::vector<std::string> caveats = blind_spots(impact, subject);
  if (format == "text" || format == "markdown") {
    const Painter paint{output.takes_colour()};
    std::string text =
        format == "text" ? paint(Tint::bold, headline + ".") + "\n" : "### " + markdown_text(headline) + "\n";
    if (!impact.harms.empty())
      text += format == "text" ? "\n" + affected_text(*diagram.affected, paint)
                               : affected_markdown(*diagram.affected);
    for (const std::string& caveat : caveats) text += "\n" + caveat + ".\n";
    output.write(text);
  } else {
    diagram.notes.insert(diagram.notes.begin(), headline);
    diagram.notes.insert(diagram.notes.end(), caveats.begin(), caveats.end());
    output.write(
        render_diagram(diagram, format, output, [&] { return impact_story(*diagram.affected, headline); }));
  }
  source.commit();
  return impact.harms.empty() ? exit_fine : exit_finding;
}

}  // namespace

Command impact_command() {
  const auto arguments = std::make_shared<ImpactArguments>();
  Command command{"impact",
                  "Say who is hurt if an exchange, a queue or an application goes",
                  {"rabbitmq-graph impact payments --with=tap.db",
                   "rabbitmq-graph impact queue:orders topology.json --format=markdown",
                   "rabbitmq-graph impact application:billing topology.json -o impact.png"},
                  {{.names = "NAME",
                    .help = "What goes: its name, or KIND:NAME",
                    .take = into(arguments->name),
                    .required = true},
                   {.names = "SOURCE",
                    .value = "FILE",
                    .help = "A topology file; without it, the source",
                    .take = into(arguments->path)}},
                  [arguments] { return run_impact(*arguments); }};
  command.add(source_options(arguments->source));
  command.add({format_option(arguments->output, arguments->formats), output_option(arguments->output),
               layout_option(arguments->output)});
  return command;
}

}  // namespace rabbitmq_graph
