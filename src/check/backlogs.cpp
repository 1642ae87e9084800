#include "rabbitmq_graph/check/backlogs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "check/inspection.hpp"
#include "rabbitmq_graph/flow/dead_letters.hpp"

namespace rabbitmq_graph {
namespace {

/// The time between two samples. A message that was handed out a moment ago is in only one.
constexpr double shortest_stall = 5;
/// Fewer messages than this come and go in any queue.
constexpr std::int64_t least_slow_gain = 10;

bool is_growing(const Stats& stats) { return stats.trend && stats.trend->growth > 0; }

bool is_stuck(const Stats& stats) {
  // Without a counted delivery, the broker may not be counting acknowledgements either.
  if (!stats.trend || stats.unacknowledged.value_or(0) == 0 || stats.delivered == 0) return false;
  const Trend& trend = *stats.trend;
  if (trend.acknowledged == 0) return trend.stalled_seconds >= shortest_stall;
  // A consumer that has been working is stuck once it is long overdue by its own pace.
  const double usual_gap = trend.seconds / static_cast<double>(trend.acknowledged);
  return trend.stalled_seconds >= std::max(2 * shortest_stall, 4 * usual_gap);
}

bool is_falling_behind(const Stats& stats) {
  if (!is_growing(stats)) return false;
  const double rate_out = stats.rate_out.value_or(0);
  // The depth of a busy queue jumps about by as much as a second's messages.
  const bool is_notable =
      stats.trend->gained >= least_slow_gain && static_cast<double>(stats.trend->gained) > rate_out;
  return is_notable && (stats.trend->rises >= 2 || stats.rate_in > 2 * rate_out);
}

class BacklogSearch {
 public:
  explicit BacklogSearch(const Graph& graph) : graph_(graph), flow_(graph), rooms_(waiting_rooms(flow_)) {}

  std::optional<BacklogCause> cause_of(std::size_t queue, const Stats& stats) {
    const bool is_polled = stats.trend && stats.trend->fetched > 0;
    if (is_stuck(stats)) return BacklogCause::stuck;
    const Room room = room_of(queue, stats);
    if (stats.consumers > 0 || (is_polled && room != Room::parking))
      return is_falling_behind(stats) ? std::optional(BacklogCause::slow) : std::nullopt;
    if (stats.ready() <= 0 || room == Room::delay) return std::nullopt;
    if (room == Room::none) return BacklogCause::unread;
    if (!is_growing(stats)) return std::nullopt;
    return room == Room::parking ? BacklogCause::dead_letters : BacklogCause::unread;
  }

 private:
  /// With what the figures and the notes add to the topology. Never `expired`.
  Room room_of(std::size_t queue, const Stats& stats) {
    const Vertex& vertex = graph_.vertices()[queue];
    const bool is_worked =
        stats.delivered > 0 || any_of_kind(graph_, graph_.outgoing(queue), ConnectionKind::consumes);
    switch (rooms_[queue]) {
      case Room::delay:
        return has_retry_name(vertex.ref.name) || (!is_worked && !expires_into_parking(queue)) ? Room::delay
                                                                                               : Room::none;
      // The broker counts no dead letter as published.
      case Room::expired:
        return has_parking_name(vertex.ref.name) || (!is_worked && stats.published == 0) ? Room::parking
                                                                                         : Room::none;
      // A client's own queue outlives it for a while, with whatever it had not read.
      case Room::none: return vertex.queue->temporary ? Room::named : Room::none;
      default: return rooms_[queue];
    }
  }

  /// Then the TTL is a deadline for work, and no delay before it.
  bool expires_into_parking(std::size_t queue) {
    const Connection* route = dead_letter_connection(graph_, queue);
    const auto [answer, is_new] = parks_.try_emplace(flow_.essential({route->to, keys_arriving(*route)}));
    if (!is_new) return answer->second;
    const auto ends = destinations_of(flow_, {route});
    return answer->second = !ends.empty() && std::ranges::all_of(ends, [&](std::size_t end) {
             return has_parking_name(graph_.vertices()[end].ref.name);
           });
  }

  const Graph& graph_;
  Flow flow_;
  std::vector<Room> rooms_;
  std::map<Position, bool> parks_;
};

}  // namespace

Severity Backlog::severity() const {
  return cause == BacklogCause::unread || cause == BacklogCause::stuck ? Severity::error : Severity::warning;
}

std::string Backlog::reason() const {
  const std::string growth = is_growing(*stats) ? ", +" + rate_text(stats->trend->growth) : "";
  switch (cause) {
    case BacklogCause::unread: return "no consumer" + growth;
    case BacklogCause::stuck: return "nothing is acknowledged" + growth;
    case BacklogCause::slow: return "read too slowly" + growth;
    case BacklogCause::dead_letters: break;
  }
  return "dead letters arriving" + growth;
}

std::vector<Backlog> find_backlogs(const Graph& graph) {
  if (graph.topology().stats.empty()) return {};
  BacklogSearch search(graph);
  std::vector<Backlog> backlogs;
  for (std::size_t i = 0; i < graph.vertices().size(); ++i) {
    const Queue* queue = graph.vertices()[i].queue;
    // A stream keeps what has been read.
    const Stats* stats = queue == nullptr || queue->type == "stream" ? nullptr : stats_at(graph, i);
    if (stats == nullptr || stats->messages.value_or(0) == 0 || !stats->consumers) continue;
    if (const auto cause = search.cause_of(i, *stats)) backlogs.push_back({i, *cause, stats});
  }
  return backlogs;
}

std::string rate_text(double per_second) {
  if (per_second > 0 && per_second < 0.1) return fmt::format("{:.2f}/s", per_second);
  return per_second >= 10 || per_second == 0 ? fmt::format("{:.0f}/s", per_second)
                                             : fmt::format("{:.1f}/s", per_second);
}

}  // namespace rabbitmq_graph
