#include "rabbitmq_graph/views/tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "rabbitmq_graph/support/text.hpp"
#include "rabbitmq_graph/views/style.hpp"
#include "views/services_table.hpp"

namespace rabbitmq_graph {
namespace {

Cell lines_of(const std::string& text) {
  if (text.empty()) return {};
  const auto lines = split(trim(text), '\n');
  return {lines.begin(), lines.end()};
}

std::string shown_name(const Node& node) { return node.ref.name.empty() ? node.label : node.ref.name; }

std::string with_remark(const std::string& text, const std::string& remark) {
  return remark.empty() ? text : fmt::format("{} ({})", text, remark);
}

/// Drops the columns, but for the first, in which no row has anything.
void drop_empty_columns(Table& table) {
  for (std::size_t column = table.columns.size(); column-- > 1;) {
    if (!std::ranges::all_of(table.rows, [&](const auto& row) { return row[column].empty(); })) continue;
    const auto offset = static_cast<std::ptrdiff_t>(column);
    table.columns.erase(table.columns.begin() + offset);
    for (auto& row : table.rows) row.erase(row.begin() + offset);
  }
}

void add_route_tables(const Diagram& diagram, std::vector<Table>& tables) {
  std::set<std::string_view> vhosts;
  for (const auto& route : diagram.routes) vhosts.insert(route.vhost);
  const auto add = [&](const char* title, const auto& belongs) {
    Table table{title, {"Publisher application", "Consumer application", "Entity", "Actions", "Queue"}};
    // Routes come queue by queue, and only those of one queue can make the same row.
    std::set<std::tuple<std::size_t, std::size_t, std::string_view, std::string>> listed;
    for (const auto& route : diagram.routes) {
      const Node& from = diagram.nodes[route.from];
      const Node& to = diagram.nodes[route.to];
      if (&route != diagram.routes.data() && (&route - 1)->queue != route.queue) listed.clear();
      if (!belongs(from.status, to.status)) continue;
      const std::string actions = join(route.actions, ".");
      if (!listed.emplace(route.from, route.to, route.vhost, route.entity + "." + actions).second) continue;
      table.rows.push_back({{shown_name(from)},
                            {shown_name(to)},
                            {route.entity},
                            {actions},
                            {with_remark(route.queue, vhosts.size() > 1 ? route.vhost : "")}});
    }
    tables.push_back(std::move(table));
  };
  add("Routes without consumers", [](Status, Status to) { return to == Status::absent; });
  add("Routes without publisher bindings", [](Status from, Status) { return from == Status::absent; });
  add("Routes with default consumer names", [](Status, Status to) { return to == Status::unnamed; });
  add("Routes with unknown consumers", [](Status, Status to) { return to == Status::unknown; });
  add("Named, connected routes", [](Status from, Status to) {
    return from != Status::absent && to != Status::absent && to != Status::unnamed && to != Status::unknown;
  });
}

class NodeTables {
 public:
  explicit NodeTables(const Diagram& diagram)
      : diagram_(diagram),
        several_vhosts_(vhosts_of(diagram).size() > 1),
        in_(diagram.nodes.size()),
        out_(diagram.nodes.size()) {
    for (const auto& edge : diagram.edges) {
      out_[edge.from].push_back(&edge);
      in_[edge.to].push_back(&edge);
    }
  }

  Table exchanges() const {
    Table table{"Exchanges",
                {"Exchange", "Vhost", "Type", "Description", "Message format", "Publishers", "Bindings",
                 "Consumers"}};
    for_each(Kind::exchange, table, [&](std::size_t node) {
      return std::vector{senders(node, ConnectionKind::publishes), targets(node, ConnectionKind::binding),
                         consumers_behind(node)};
    });
    return table;
  }

  Table destinations(Kind kind, const char* title, const char* column) const {
    Table table{
        title,
        {column, "Vhost", "Details", "Description", "Message format", "Publishers", "Bound to", "Consumers"}};
    for_each(kind, table, [&](std::size_t node) {
      return std::vector{senders(node, ConnectionKind::publishes), senders(node, ConnectionKind::binding),
                         targets(node, ConnectionKind::consumes)};
    });
    return table;
  }

  Table groups() const {
    Table table{"Groups", {"Group", "Members"}};
    for (const Node& node : diagram_.nodes) {
      if (node.ref.kind == Kind::group) table.rows.push_back({{node.ref.name}, caption_lines(node)});
    }
    return table;
  }

  /// The nodes that the other tables only name, where there is more to say.
  Table described() const {
    Table table{"Descriptions", {"Name", "Kind", "Details", "Description", "Message format"}};
    const auto add = [&](const Node& node) {
      const bool in_broker = lives_in_vhost(node.ref.kind);
      if (node.ref.kind == Kind::group || (in_broker && diagram_.view == View::flow)) return;
      const bool plain = in_broker || node.ref.kind == Kind::application || node.ref.kind == Kind::entity;
      const Cell details = in_broker ? Cell{} : caption_lines(node);
      if (plain && details.empty() && details_of(node).description.empty() && details_of(node).format.empty())
        return;
      table.rows.push_back({{shown_name(node)},
                            {std::string(name_of(node.ref.kind))},
                            details,
                            lines_of(details_of(node).description),
                            lines_of(details_of(node).format)});
    };
    std::ranges::for_each(diagram_.nodes, add);
    std::ranges::for_each(diagram_.passed, add);
    return table;
  }

  Table other_connections() const {
    Table table{is_grouped(diagram_) ? "Connections" : "Other connections", {"From", "To", "How"}};
    for (const auto& edge : diagram_.edges) {
      const bool listed = edge.kind == ConnectionKind::binding || edge.kind == ConnectionKind::consumes ||
                          edge.kind == ConnectionKind::publishes;
      const bool is_told = is_made_of_routes(edge) || (listed && diagram_.view == View::flow);
      if (is_told && !is_grouped(diagram_)) continue;
      const auto name = [&](std::size_t node) {
        return with_remark(shown_name(diagram_.nodes[node]),
                           several_vhosts_ ? diagram_.nodes[node].ref.vhost : "");
      };
      table.rows.push_back({{name(edge.from)}, {name(edge.to)}, lines_of(edge_caption(edge))});
    }
    return table;
  }

 private:
  template <typename MoreCells>
  void for_each(Kind kind, Table& table, MoreCells more_cells) const {
    for (std::size_t i = 0; i < diagram_.nodes.size(); ++i) {
      const Node& node = diagram_.nodes[i];
      if (node.ref.kind != kind) continue;
      std::vector<Cell> row{{shown_name(node)},
                            several_vhosts_ ? Cell{node.ref.vhost} : Cell{},
                            caption_lines(node),
                            lines_of(details_of(node).description),
                            lines_of(details_of(node).format)};
      for (auto& cell : more_cells(i)) row.push_back(std::move(cell));
      table.rows.push_back(std::move(row));
    }
  }

  /// One line for each far end, with the labels of all its edges.
  Cell ends(const std::vector<const Edge*>& edges, ConnectionKind kind, std::size_t Edge::*far) const {
    std::map<std::size_t, std::vector<std::string>> labels;
    for (const Edge* edge : edges) {
      if (edge->kind != kind) continue;
      auto& list = labels[edge->*far];
      if (std::string caption = edge_caption(*edge); !caption.empty()) list.push_back(std::move(caption));
    }
    Cell cell;
    for (const auto& [index, list] : labels) {
      const Node& node = diagram_.nodes[index];
      const bool to_exchange = far == &Edge::to && node.ref.kind == Kind::exchange;
      cell.push_back(with_remark((to_exchange ? "exchange " : "") + shown_name(node), join(list, "; ")));
    }
    return cell;
  }

  Cell senders(std::size_t node, ConnectionKind kind) const { return ends(in_[node], kind, &Edge::from); }
  Cell targets(std::size_t node, ConnectionKind kind) const { return ends(out_[node], kind, &Edge::to); }

  Cell consumers_behind(std::size_t exchange) const {
    std::set<std::size_t> queues;
    for (const Edge* edge : out_[exchange]) {
      if (edge->kind == ConnectionKind::binding && diagram_.nodes[edge->to].ref.kind == Kind::queue)
        queues.insert(edge->to);
    }
    std::set<std::string> names;
    for (const std::size_t queue : queues) {
      for (const Edge* edge : out_[queue]) {
        if (edge->kind == ConnectionKind::consumes) names.insert(shown_name(diagram_.nodes[edge->to]));
      }
    }
    return {names.begin(), names.end()};
  }

  const Diagram& diagram_;
  bool several_vhosts_;
  std::vector<std::vector<const Edge*>> in_;
  std::vector<std::vector<const Edge*>> out_;
};

}  // namespace

std::vector<Table> tables_of(const Diagram& diagram) {
  const NodeTables nodes(diagram);
  std::vector<Table> tables;
  const auto add = [&](Table table) { drop_empty_columns(tables.emplace_back(std::move(table))); };
  add(nodes.groups());
  if (diagram.view == View::apps) {
    add_route_tables(diagram, tables);
  } else if (diagram.view == View::services) {
    add(services_table(diagram));
  } else {
    add(nodes.exchanges());
    add(nodes.destinations(Kind::topic, "Topics", "Topic"));
    add(nodes.destinations(Kind::queue, "Queues", "Queue"));
  }
  add(nodes.described());
  add(nodes.other_connections());
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  return tables;
}

}  // namespace rabbitmq_graph
