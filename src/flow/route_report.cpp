#include "rabbitmq_graph/flow/route_report.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/model/settings.hpp"

namespace rabbitmq_graph {
namespace {

/// Deeper hops line up, so that the text grows with the number of hops and not with its square.
constexpr std::size_t max_indent = 40;

std::string describe(const Vertex& vertex, const std::string& home) {
  std::string text = phrase(vertex.ref, home);
  if (vertex.presence == Presence::missing) return text + " (does not exist)";
  if (vertex.exchange == nullptr || vertex.exchange->type.empty()) return text;
  return text + " (" + type_in_words(*vertex.exchange) + ")";
}

std::string hop_line(const Graph& graph, const Journey& journey, const Hop& hop, Painter paint) {
  const Vertex& vertex = graph.vertices()[hop.step.to.vertex];
  std::string line(2 * std::min(hop.depth, max_indent), ' ');
  if (hop.step.certainty != Certainty::certain) {
    line += paint(Tint::yellow, hop.step.certainty == Certainty::one_of ? "one of: " : "unknown: ");
  }
  line += visible(arrow(hop.step.connection)) + " ";
  const std::string name = describe(vertex, journey.start.vhost);
  line += vertex.presence == Presence::missing ? paint(Tint::red, name)
          : vertex.ref.kind == Kind::queue     ? paint(Tint::green, name)
                                               : visible(name);
  if (hop.again) {
    line += paint(Tint::faint, ", see above");
  } else if (vertex.queue != nullptr && !graph.knows_consumers(hop.step.to.vertex)) {
    line += paint(Tint::faint, ", consumers not visible");
  }
  return line + "\n";
}

std::string summary(const Graph& graph, const Journey& journey, Painter paint) {
  std::string text;
  for (const auto& [certainty, queues] : queues_reached(graph, journey)) {
    std::vector<std::string> names;
    for (const std::size_t queue : queues) names.push_back(graph.vertices()[queue].ref.name);
    text += paint(Tint::bold, reach_in_words(certainty, names.size()) + ":") + " " +
            visible(short_list(names)) + "\n";
  }
  return text;
}

}  // namespace

std::string senders_sentence(const Graph& graph, const Journey& journey) {
  std::set<std::string> names;
  for (const std::size_t sender : journey.senders) names.insert(graph.vertices()[sender].ref.name);
  return "Sent by: " + join({names.begin(), names.end()}, ", ");
}

std::map<Certainty, std::vector<std::size_t>> queues_reached(const Graph& graph, const Journey& journey) {
  std::map<std::size_t, Certainty> queues;
  for (const Hop& hop : journey.hops) {
    const Vertex& vertex = graph.vertices()[hop.step.to.vertex];
    if (vertex.ref.kind == Kind::queue && is_destination(vertex) && !hop.again) {
      Certainty& surest = queues.try_emplace(hop.step.to.vertex, hop.overall).first->second;
      surest = std::min(surest, hop.overall);
    }
  }
  std::map<Certainty, std::vector<std::size_t>> by_certainty;
  for (const auto& [queue, certainty] : queues) by_certainty[certainty].push_back(queue);
  return by_certainty;
}

std::string reach_in_words(Certainty certainty, std::size_t queues) {
  const char* lead = certainty == Certainty::certain  ? "Reaches "
                     : certainty == Certainty::one_of ? "Left to an exchange's pick, "
                                                      : "Unknown whether it reaches ";
  return lead + count_of(queues, "queue");
}

std::string route_text(const Graph& graph, const Journey& journey, Painter paint) {
  const std::string& home = journey.start.vhost;
  const std::string start = journey.start_vertex ? describe(graph.vertices()[*journey.start_vertex], home)
                                                 : phrase(journey.start, home);
  const bool name_vhost = graph.topology().vhosts.size() > 1 && !home.empty();
  std::string text = paint(Tint::bold, in_quotes(journey.message.routing_key) + " to " + start +
                                           (name_vhost ? " in vhost " + home : "")) +
                     "\n";
  for (const Hop& hop : journey.hops) text += hop_line(graph, journey, hop, paint);

  std::string end = summary(graph, journey, paint);
  if (journey.unroutable) end += paint(Tint::red, "Unroutable: the message reaches no queue.") + "\n";
  if (!journey.senders.empty()) end += visible(senders_sentence(graph, journey)) + "\n";
  if (!journey.nearest.empty()) end += "Nearest bindings:\n";
  for (const Connection* binding : journey.nearest) {
    end += visible("  " + phrase(graph.vertices()[binding->from].ref, home) + " " + arrow(binding) + " " +
                   phrase(graph.vertices()[binding->to].ref, home)) +
           "\n";
  }
  for (const std::string& note : journey.notes) end += visible(note) + "\n";
  return end.empty() ? text : text + "\n" + end;
}

}  // namespace rabbitmq_graph
