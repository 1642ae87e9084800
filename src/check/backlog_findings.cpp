#include <fmt/format.h>

#include <map>
#include <set>

#include "check/checks.hpp"
#include "rabbitmq_graph/flow/services.hpp"
#include "rabbitmq_graph/flow/walk.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

std::string backlog_message(const Backlog& backlog) {
  const Stats& stats = *backlog.stats;
  const std::string depth = count_of(static_cast<std::size_t>(*stats.messages), "message");
  switch (backlog.cause) {
    case BacklogCause::unread: return fmt::format("has {} and no consumer", depth);
    case BacklogCause::stuck:
      return fmt::format("has {}, and its consumers have held some and acknowledged none for at least {}",
                         depth, duration_text(stats.trend->stalled_seconds));
    case BacklogCause::slow: return fmt::format("has {}, and gets them faster than they are read", depth);
    case BacklogCause::dead_letters: break;
  }
  return fmt::format("has {}, of which {} came in the last {}", depth, stats.trend->gained,
                     duration_text(stats.trend->seconds));
}

Contact contact_at(const Graph& graph, std::size_t index) {
  const Vertex& vertex = graph.vertices()[index];
  const std::string kind =
      vertex.ref.kind == Kind::application ? "" : std::string(name_of(vertex.ref.kind)) + " ";
  return {kind + vertex.ref.name, vertex.component != nullptr ? vertex.component->owner : ""};
}

/// Those that read the queue, or that the notes or a snapshot say do.
std::vector<Contact> readers_of(const Graph& graph, std::size_t queue) {
  std::set<Contact> readers;
  for (const std::size_t index : graph.outgoing(queue)) {
    const Connection& connection = graph.connections()[index];
    if (connection.kind == ConnectionKind::shovel) {
      readers.insert({"shovel " + connection.link->name});
    } else if (connection.kind != ConnectionKind::dead_letter) {
      readers.insert(contact_at(graph, connection.to));
    }
  }
  return {readers.begin(), readers.end()};
}

/// By queue. Where no application is known, the exchange stands in.
std::map<std::size_t, std::set<Contact>> senders_to(const Graph& graph,
                                                    const std::vector<const Backlog*>& backlogs) {
  std::map<std::size_t, std::set<Contact>> senders;
  for (const Backlog* backlog : backlogs) senders[backlog->queue];
  const ServiceMap services = map_services(graph);
  for (const Delivery& delivery : services.deliveries) {
    const auto found = senders.find(delivery.source);
    const Send& send = services.sends[delivery.send];
    if (found == senders.end() || send.sender == delivery.source) continue;
    Contact sender = services.is_vertex(send.sender) ? contact_at(graph, send.sender)
                                                     : Contact{services.ref_of(send.sender).name};
    sender.is_guess = is_guess(send.evidence);
    found->second.insert(std::move(sender));
  }
  return senders;
}

/// Dead letters are sent by the queues that give them up, or by the exchanges that could not route them.
std::map<std::size_t, std::set<Contact>> losers_behind(Flow& flow,
                                                       const std::vector<const Backlog*>& backlogs) {
  EntrySearch search(flow, [](const Connection& way, const Key&) {
    if (way.kind == ConnectionKind::dead_letter || way.kind == ConnectionKind::alternate)
      return EntrySearch::Choice::stop;
    return way.binding != nullptr ? EntrySearch::Choice::follow : EntrySearch::Choice::ignore;
  });
  std::map<std::size_t, std::set<Contact>> losers;
  for (const Backlog* backlog : backlogs) {
    for (const Entry& entry : search.behind({backlog->queue, Key::any()})) {
      if (entry.connection != nullptr) losers[backlog->queue].insert(contact_at(flow.graph(), entry.vertex));
    }
  }
  return losers;
}

}  // namespace

Findings backlogs_with_cause(Inspection& inspection, BacklogCause cause) {
  const Graph& graph = inspection.graph;
  std::vector<const Backlog*> backlogs;
  for (const Backlog& backlog : inspection.backlogs) {
    if (backlog.cause == cause) backlogs.push_back(&backlog);
  }
  if (backlogs.empty()) return {};
  auto senders = cause == BacklogCause::dead_letters ? losers_behind(inspection.flow, backlogs)
                                                     : senders_to(graph, backlogs);
  Findings findings;
  for (const Backlog* backlog : backlogs) {
    const std::set<Contact>& its_senders = senders[backlog->queue];
    findings.emplace_back(finding_at(graph, backlog->queue, backlog_message(*backlog))).backlog = {
        *backlog->stats,
        contact_at(graph, backlog->queue).owner,
        readers_of(graph, backlog->queue),
        {its_senders.begin(), its_senders.end()}};
  }
  return findings;
}

}  // namespace rabbitmq_graph
