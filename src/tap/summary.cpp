#include "tap/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::size_t max_rows = 40;

/// These runs' messages are the newest in the store.
constexpr const char* grouped_messages = R"(
  SELECT queues = '[]' AS lost, count(*) AS total, vhost, application, exchange, routing_key
  FROM messages CROSS JOIN publishers ON publishers.id = publisher CROSS JOIN runs ON runs.id = run
  WHERE messages.id > ?
  GROUP BY lost, vhost, application, exchange, routing_key
  ORDER BY total DESC, vhost, application, exchange, routing_key)";

using Row = std::vector<std::string>;

/// The busiest rows, and how much there is in all.
struct SummaryTable {
  std::vector<Row> rows;
  std::size_t all_rows = 0;
  std::size_t messages = 0;

  void add(std::int64_t count, Row cells) {
    ++all_rows;
    messages += static_cast<std::size_t>(count);
    if (rows.size() == max_rows) return;
    std::ranges::transform(cells, cells.begin(), visible);
    cells.insert(cells.begin(), std::to_string(count));
    rows.push_back(std::move(cells));
  }

  std::string text(const Row& heading) const {
    if (rows.empty()) return "";
    std::vector<std::size_t> widths;
    for (std::size_t column = 0; column < heading.size(); ++column) {
      widths.push_back(heading[column].size());
      for (const Row& row : rows) widths[column] = std::max(widths[column], row[column].size());
    }
    const auto line = [&](const Row& row) {
      std::string cells = fmt::format("{:>{}}", row[0], widths[0]);
      for (std::size_t column = 1; column < row.size(); ++column)
        cells += fmt::format("  {:<{}}", row[column], widths[column]);
      return cells.erase(cells.find_last_not_of(' ') + 1) + "\n";
    };
    std::string all = "\n" + line(heading);
    for (const Row& row : rows) all += line(row);
    if (all_rows > rows.size()) all += fmt::format("and {} more, in the store\n", all_rows - rows.size());
    return all;
  }
};

std::string stream_publishers_text(const TapStore& store) {
  Database::Statement row = store.database().prepare(R"(
    SELECT application, group_concat(stream, ', ') FROM (
      SELECT DISTINCT application, stream FROM stream_publishers JOIN publishers ON publishers.id = publisher
      WHERE run >= ? ORDER BY 1, 2)
    GROUP BY application ORDER BY application)");
  std::string text;
  for (row.with(store.first_run()); row.step();)
    text += fmt::format("{} publishes to {}\n", visible(row.text(0)), visible(row.text(1)));
  return text.empty() ? "" : "\nOver the stream protocol, whose messages are not recorded:\n" + text;
}

}  // namespace

std::string summarise_runs(const TapStore& store) {
  Database::Statement run = store.database().prepare(R"(
    SELECT broker, max(ended) - min(started), max(dropped),
           (SELECT count(DISTINCT application) FROM publishers WHERE run >= ?1)
    FROM runs WHERE id >= ?1)");
  run.with(store.first_run()).step();
  const bool is_activemq = run.text(0) == "activemq";
  const bool shows_vhosts = store.runs().size() > 1;

  SummaryTable routed;
  SummaryTable lost;
  Database::Statement group = store.database().prepare(grouped_messages);
  for (group.with(store.earlier_messages()); group.step();) {
    Row cells{group.text(3), group.text(4), group.text(5)};
    if (cells[1].empty()) cells[1] = is_activemq ? "-" : "(default)";
    if (shows_vhosts) cells.insert(cells.begin(), group.text(2));
    (group.integer(0) != 0 ? lost : routed).add(group.integer(1), std::move(cells));
  }

  Row heading{"MESSAGES", "PUBLISHER", is_activemq ? "FORWARDED BY" : "EXCHANGE",
              is_activemq ? "QUEUE" : "KEY"};
  if (shows_vhosts) heading.insert(heading.begin() + 1, "VHOST");
  std::string text =
      fmt::format("Recorded {} from {} in {:.1f} s.\n", count_of(routed.messages + lost.messages, "message"),
                  count_of(static_cast<std::size_t>(run.integer(3)), "publisher"),
                  static_cast<double>(run.integer(1)) / 1000);
  text += routed.text(heading) + stream_publishers_text(store);
  if (lost.messages > 0) {
    text += fmt::format("\n{} reached no queue (unroutable):\n{}", count_of(lost.messages, "message"),
                        lost.text(heading));
  }
  if (run.integer(2) != 0) {
    text += "\nThe tap fell behind and the broker dropped trace messages, so these counts are too low.\n";
  }
  return text;
}

}  // namespace rabbitmq_graph
