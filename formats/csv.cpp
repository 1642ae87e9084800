#include <algorithm>

#include "rabbitmq_graph/formats/format.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {
namespace {

/// A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first. In
/// much of Europe it splits at semicolons, so those are quoted too.
std::string csv_cell(std::string_view raw) {
  std::string text = visible(raw);
  if (trim(text).find_first_of("=+-@") == 0) text.insert(0, "'");
  const bool is_plain = text.find_first_of(",;\"") == std::string::npos && trim(text) == text;
  return is_plain ? text : '"' + replace_all(text, "\"", "\"\"") + '"';
}

class CsvTable {
 public:
  explicit CsvTable(const Diagram& diagram)
      : diagram_(diagram),
        has_counts_(is_grouped(diagram)),
        has_changes_(std::ranges::any_of(diagram.edges,
                                         [](const Edge& edge) { return edge.change != Change::none; })) {
    std::vector<std::string> names{"from_kind", "from", "to_kind", "to", "kind", "label", "vhost"};
    if (diagram.view == View::flow) names.emplace_back("to_vhost");
    if (diagram.view != View::flow) names.insert(names.end(), {"exchange", "queue"});
    if (diagram.view == View::apps) names.emplace_back("routing_key");
    if (diagram.view == View::services) names.insert(names.end(), {"evidence", "uncertain"});
    if (has_counts_) names.emplace_back("count");
    if (has_changes_) names.emplace_back("change");
    add_line(names);
  }

  void add(const Edge& edge, const Route& route) {
    const Ref& from = diagram_.nodes[edge.from].ref;
    const Ref& to = diagram_.nodes[edge.to].ref;
    const std::string& vhost = !route.vhost.empty()  ? route.vhost
                               : !from.vhost.empty() ? from.vhost
                                                     : to.vhost;
    std::vector<std::string> cells{std::string(name_of(from.kind)),
                                   from.name,
                                   std::string(name_of(to.kind)),
                                   to.name,
                                   std::string(name_of(edge.kind)),
                                   edge.label,
                                   vhost};
    if (diagram_.view == View::flow) cells.push_back(to.vhost);
    if (diagram_.view != View::flow) cells.insert(cells.end(), {route.exchange, route.queue});
    if (diagram_.view == View::apps) cells.push_back(route.routing_key);
    if (diagram_.view == View::services)
      cells.insert(cells.end(), {std::string(name_of(edge.evidence)), edge.certain ? "false" : "true"});
    if (has_counts_) cells.push_back(std::to_string(std::max<std::size_t>(edge.count, 1)));
    if (has_changes_) cells.emplace_back(edge.change == Change::none ? "" : name_of(edge.change));
    add_line(cells);
  }

  std::string finish() && { return std::move(text_); }

 private:
  void add_line(const std::vector<std::string>& cells) {
    for (const std::string& cell : cells) text_ += csv_cell(cell) + (&cell == &cells.back() ? '\n' : ',');
  }

  const Diagram& diagram_;
  bool has_counts_;
  bool has_changes_;
  std::string text_;
};

}  // namespace

// The rows are the edges of `--format=json`. So the services view has one for each sender, key, queue and
// reader.
std::string render_csv(const FormatInput& input) {
  const Diagram& diagram = input.diagram;
  const bool lists_routes = diagram.view == View::services && !diagram.routes.empty();
  CsvTable table(diagram);
  const Route none;
  std::vector<const Route*> route_of(diagram.edges.size(), &none);
  for (const Route& route : diagram.routes) {
    if (lists_routes) {
      table.add({.from = route.from,
                 .to = route.to,
                 .kind = ConnectionKind::sends,
                 .label = route.label,
                 .change = route.change,
                 .evidence = route.evidence,
                 .certain = route.certain},
                route);
    } else {
      route_of.at(route.first_edge) = route_of.at(route.last_edge) = &route;
    }
  }
  for (std::size_t i = 0; i < diagram.edges.size(); ++i) {
    if (!lists_routes || !is_made_of_routes(diagram.edges[i])) table.add(diagram.edges[i], *route_of[i]);
  }
  return std::move(table).finish();
}

}  // namespace rabbitmq_graph
