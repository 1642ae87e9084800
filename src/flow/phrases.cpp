#include "rabbitmq_graph/flow/phrases.hpp"

#include "rabbitmq_graph/flow/headers.hpp"
#include "rabbitmq_graph/support/text.hpp"

namespace rabbitmq_graph {

std::string in_quotes(const std::string& text) { return '"' + text + '"'; }

std::string short_list(std::vector<std::string> items) {
  constexpr std::size_t most = 5;
  if (items.size() <= most) return join(items, ", ");
  const std::size_t more = items.size() - (most - 1);
  items.resize(most - 1);
  return join(items, ", ") + " and " + std::to_string(more) + " more";
}

std::string phrase(const Ref& ref, const std::string& home) {
  std::string text = ref.kind == Kind::exchange && ref.name.empty()
                         ? "the default exchange"
                         : std::string(name_of(ref.kind)) + " " + ref.name;
  if (lives_in_vhost(ref.kind) && ref.vhost != home) text += " in vhost " + ref.vhost;
  return text;
}

bool names_node(std::string_view text, const Ref& ref) {
  return text == ref.name ||
         (without_kind(text) == ref.name && text.substr(0, text.find(':')) == name_of(ref.kind));
}

std::string_view without_kind(std::string_view text) {
  const auto colon = text.find(':');
  const bool has_kind = colon != std::string_view::npos && parse_enum<Kind>(text.substr(0, colon));
  return has_kind ? text.substr(colon + 1) : text;
}

std::string phrase(const Connection* connection) {
  if (connection == nullptr) return "by name";
  std::vector<std::string> words;
  if (const Binding* binding = connection->binding) {
    if (!binding->routing_key.empty()) words.push_back(in_quotes(binding->routing_key));
    if (!binding->arguments.empty()) words.push_back(typed_text(binding->arguments));
    return join(words, " ");
  }
  const ConnectionKind kind = connection->kind;
  if (kind != ConnectionKind::consumes && kind != ConnectionKind::publishes && kind != ConnectionKind::flow) {
    words.emplace_back(name_of(kind));
  }
  const bool named = connection->link != nullptr && !connection->link->name.empty();
  if (named) words.push_back(connection->link->name);
  if (connection->routing_key) {
    words.push_back(in_quotes(*connection->routing_key));
  } else if (!named && !connection->label.empty()) {
    words.push_back(connection->label);
  }
  return join(words, " ");
}

std::string arrow(const Connection* connection) {
  const std::string text = phrase(connection);
  return text.empty() ? "->" : "-[" + text + "]->";
}

std::vector<std::string> path_lines(const Graph& graph, std::size_t start, const std::vector<Step>& steps) {
  const Ref& first = graph.vertices()[start].ref;
  std::vector<std::string> lines{phrase(first, first.vhost)};
  for (const Step& step : steps) {
    lines.push_back(arrow(step.connection) + " " + phrase(graph.vertices()[step.to.vertex].ref, first.vhost));
  }
  return lines;
}

}  // namespace rabbitmq_graph
