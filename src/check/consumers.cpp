#include <algorithm>
#include <set>

#include "check/checks.hpp"
#include "rabbitmq_graph/flow/phrases.hpp"

namespace rabbitmq_graph {
namespace {

/// How messages come to a queue, in words; empty if nothing is known to send any.
std::string feed_of(const Graph& graph, std::size_t queue) {
  if (any_of_kind(graph, graph.incoming(queue), ConnectionKind::binding)) return "is bound";
  std::set<std::string> senders;
  for (const std::size_t index : graph.incoming(queue)) {
    const Connection& connection = graph.connections()[index];
    if (connection.kind == ConnectionKind::shovel) senders.insert(phrase(&connection));
    if (connection.kind == ConnectionKind::publishes)
      senders.insert(graph.vertices()[connection.from].ref.name);
  }
  return senders.empty() ? "" : "is sent messages by " + short_list({senders.begin(), senders.end()});
}

}  // namespace

Findings unconsumed_queues(Inspection& inspection) {
  const Graph& graph = inspection.graph;
  Findings findings;
  for (std::size_t i = 0; i < graph.vertices().size(); ++i) {
    const Queue* queue = graph.vertices()[i].queue;
    if (queue == nullptr || queue->type == "stream" || is_short_lived(graph.vertices()[i]) ||
        inspection.rooms[i] != Room::none || is_read(graph, i) || !graph.knows_consumers(i)) {
      continue;
    }
    // Statistics show the readers that poll, and a backlog is the graver finding for the same cause.
    const Stats* stats = stats_at(graph, i);
    if ((stats != nullptr && stats->fetched > 0) ||
        std::ranges::binary_search(inspection.backlogs, i, {}, &Backlog::queue))
      continue;
    if (const std::string feed = feed_of(graph, i); !feed.empty())
      findings.push_back(finding_at(graph, i, feed + ", but has no consumer"));
  }
  return findings;
}

Findings unnamed_consumers(Inspection& inspection) {
  const Graph& graph = inspection.graph;
  std::set<std::size_t> sources;
  for (const Connection& connection : graph.connections()) {
    if (connection.consumer == nullptr || connection.consumer->application.named_by < Naming::queue) continue;
    const Vertex& source = graph.vertices()[connection.from];
    if (!is_temporary(source)) sources.insert(connection.from);
  }
  Findings findings;
  for (const std::size_t source : sources) {
    findings.push_back(finding_at(graph, source, "has a consumer that nothing names"));
  }
  return findings;
}

bool may_miss_consumer(const Graph& graph, const CheckResult& result, const CheckOptions& options) {
  // Someone who asks what is wrong right now should wait only for a consumer that has just been at work.
  const auto is_doubtful = [&](const Finding& finding) {
    const Stats* stats = options.backlogs ? stats_at(graph, finding.vertices.front()) : nullptr;
    return stats == nullptr || (stats->trend && stats->trend->delivered > 0);
  };
  return std::ranges::any_of(result.verdicts, [&](const Verdict& verdict) {
    return (verdict.id == "unconsumed-queue" || verdict.id == "unused-queue" ||
            verdict.id == "backlog-unread") &&
           std::ranges::any_of(verdict.findings, is_doubtful);
  });
}

}  // namespace rabbitmq_graph
