#include "tap/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

constexpr std::size_t max_rows = 40;

/// A run's messages are the newest in the store.
constexpr const char* grouped_messages = R"(
  SELECT queues = '[]' AS lost, count(*) AS total, application, exchange, routing_key
  FROM messages CROSS JOIN publishers ON publishers.id = publisher
  WHERE messages.id > ?
  GROUP BY lost, application, exchange, routing_key
  ORDER BY total DESC, application, exchange, routing_key)";

using Row = std::array<std::string, 4>;

/// The busiest rows, and how much there is in all.
struct Table {
  std::vector<Row> rows;
  std::size_t all_rows = 0;
  std::size_t messages = 0;

  void add(std::int64_t count, const std::string& application, const std::string& exchange,
           const std::string& key) {
    ++all_rows;
    messages += static_cast<std::size_t>(count);
    if (rows.size() < max_rows)
      rows.push_back({std::to_string(count), visible(application), visible(exchange), visible(key)});
  }

  std::string text(const Row& heading) const {
    if (rows.empty()) return "";
    std::array<std::size_t, 3> widths{};
    for (std::size_t column = 0; column < widths.size(); ++column) {
      widths[column] = heading[column].size();
      for (const Row& row : rows) widths[column] = std::max(widths[column], row[column].size());
    }
    const auto line = [&](const Row& row) {
      std::string cells = fmt::format("{:>{}}  {:<{}}  {:<{}}  {}", row[0], widths[0], row[1], widths[1],
                                      row[2], widths[2], row[3]);
      return cells.erase(cells.find_last_not_of(' ') + 1) + "\n";
    };
    std::string all = "\n" + line(heading);
    for (const Row& row : rows) all += line(row);
    if (all_rows > rows.size()) all += fmt::format("and {} more, in the store\n", all_rows - rows.size());
    return all;
  }
};

}  // namespace

std::string summarise_run(const TapStore& store) {
  Database::Statement run = store.database().prepare(R"(
    SELECT broker, ended - started, dropped, (SELECT count(DISTINCT application) FROM publishers WHERE run = ?1)
    FROM runs WHERE id = ?1)");
  run.with(store.run()).step();
  const bool is_activemq = run.text(0) == "activemq";

  Table routed;
  Table lost;
  Database::Statement group = store.database().prepare(grouped_messages);
  for (group.with(store.earlier_messages()); group.step();) {
    const std::string exchange = group.text(3);
    (group.integer(0) != 0 ? lost : routed)
        .add(group.integer(1), group.text(2),
             !exchange.empty() ? exchange
             : is_activemq     ? "-"
                               : "(default)",
             group.text(4));
  }

  const Row heading{"MESSAGES", "PUBLISHER", is_activemq ? "FORWARDED BY" : "EXCHANGE",
                    is_activemq ? "QUEUE" : "KEY"};
  std::string text =
      fmt::format("Recorded {} from {} in {:.1f} s.\n", count_of(routed.messages + lost.messages, "message"),
                  count_of(static_cast<std::size_t>(run.integer(3)), "publisher"),
                  static_cast<double>(run.integer(1)) / 1000);
  text += routed.text(heading);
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
