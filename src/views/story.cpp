#include "rabbitmq_graph/views/story.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "rabbitmq_graph/check/report.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"
#include "rabbitmq_graph/flow/route_report.hpp"
#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/views/view.hpp"

namespace rabbitmq_graph {
namespace {

/// A policy can apply to thousands of queues, and one link is all that is needed.
constexpr std::size_t max_linked_nodes = 4;

void add_ids(const Graph& graph, const std::vector<std::size_t>& vertices, std::vector<std::string>& ids) {
  for (std::size_t i = 0; i < std::min(vertices.size(), max_linked_nodes); ++i)
    ids.push_back(node_id(graph, vertices[i]));
}

Remark remark_on(const Graph& graph, std::size_t vertex, const std::string& home) {
  return {.text = phrase(graph.vertices()[vertex].ref, home), .nodes = {node_id(graph, vertex)}};
}

/// Of a cause, also those of the objects that suffer from it.
void add_own_id(const Graph& graph, const Finding& finding, std::vector<std::string>& ids) {
  if (!finding.vertices.empty()) add_ids(graph, {finding.vertices.front()}, ids);
  for (const Finding& member : finding.members) add_own_id(graph, member, ids);
}

/// What a connection leads to tells more than the exchange at which it starts.
void add_ids(const Graph& graph, const Place& place, std::vector<std::string>& ids) {
  if (!place.connections.empty()) add_ids(graph, {graph.connections()[place.connections.front()].to}, ids);
  add_ids(graph, place.vertices, ids);
}

}  // namespace

Story findings_story(const Graph& graph, const CheckResult& result) {
  Story story;
  for (const Verdict& verdict : result.verdicts) {
    RemarkList list{fmt::format("{} ({})", verdict.id, verdict.findings.size()), verdict.advice, {}, true};
    for (const Finding& finding : verdict.findings) {
      Remark remark{fmt::format("{} {} {}", finding.kind, finding.name, finding.message),
                    std::string(name_of(verdict.severity)), detail_lines(finding)};
      if (graph.topology().vhosts.size() > 1 && !finding.vhost.empty())
        remark.details.insert(remark.details.begin(), "vhost " + finding.vhost);
      add_own_id(graph, finding, remark.nodes);
      list.remarks.push_back(std::move(remark));
    }
    if (!list.remarks.empty()) story.lists.push_back(std::move(list));
  }
  return story;
}

Story route_story(const Graph& graph, const Journey& journey) {
  const std::string& home = journey.start.vhost;
  Story story{fmt::format("{} to {}", in_quotes(journey.message.routing_key), phrase(journey.start, home))};
  if (graph.topology().vhosts.size() > 1 && !home.empty()) story.title += " in vhost " + home;
  if (!journey.message.headers.empty()) story.title += ", with " + describe(journey.message.headers);
  for (const auto& [certainty, queues] : queues_reached(graph, journey)) {
    RemarkList& list = story.lists.emplace_back(RemarkList{reach_in_words(certainty, queues.size())});
    for (const std::size_t queue : queues) list.remarks.push_back(remark_on(graph, queue, home));
  }
  if (journey.unroutable)
    story.lists.push_back({"Unroutable", "", {{"The message reaches no queue.", "error"}}});
  RemarkList nearest{"Nearest bindings"};
  for (const Connection* binding : journey.nearest)
    nearest.remarks.push_back({arrow(binding) + " " + phrase(graph.vertices()[binding->to].ref, home)});
  RemarkList senders{"Sent by"};
  for (const std::size_t sender : journey.senders) senders.remarks.push_back(remark_on(graph, sender, home));
  story.lists.insert(story.lists.end(), {std::move(nearest), std::move(senders)});
  return story;
}

Story diff_story(const Graph& before, const Graph& after, const Diff& diff, const Filter& filter,
                 std::string title) {
  RemarkList changes{count_of(diff.differences.size(), "difference")};
  for (const Difference& difference : diff.differences) {
    Remark remark{difference.text, std::string(name_of(difference.change)), difference.details};
    if (diff.several_vhosts) remark.details.insert(remark.details.begin(), "vhost " + difference.vhost);
    add_ids(after, difference.after, remark.nodes);
    add_ids(before, difference.before, remark.nodes);
    changes.remarks.push_back(std::move(remark));
  }
  Story story = impact_story(diff.affected, std::move(title));
  story.lists.insert(story.lists.end() - 1, std::move(changes));  // Those further downstream come last.
  if (diff.affected.empty()) return story;
  // Who is affected may be far from any change, and so not in its picture.
  story.views.push_back(services_view(before, {filter}));
  story.views.back().notes.emplace_back("these are the services before the change");
  return story;
}

Story impact_story(const std::vector<Affected>& affected, std::string title) {
  Story story{std::move(title), {{"Who is affected"}, {"Further downstream"}}};
  for (const Affected& each : affected) {
    for (const auto& flow : each.flows) {
      Remark remark{each.application + " " + harm_words(each, flow), each.direct ? "error" : "warning"};
      if (!each.owner.empty()) remark.details.push_back("owner: " + each.owner);
      if (each.is_unknown)
        remark.nodes.push_back(unnamed_client_id(each.place, each.effect == Effect::loses));
      remark.nodes.push_back(node_id(each.place));
      story.lists[each.direct ? 0 : 1].remarks.push_back(std::move(remark));
    }
  }
  return story;
}

}  // namespace rabbitmq_graph
