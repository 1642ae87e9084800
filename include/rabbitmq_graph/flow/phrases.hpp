#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/flow/flow.hpp"

namespace rabbitmq_graph {

// The words in which routes, differences and findings name things. The text is raw: a report escapes it.

std::string in_quotes(const std::string& text);

/// `a, b, c and 7 more`.
std::string short_list(std::vector<std::string> items);

/// `queue orders`, `the default exchange`. The vhost is added when it is not `home`.
std::string phrase(const Ref& ref, const std::string& home);

/// Whether `text`, which is `NAME` or `KIND:NAME`, names that node.
bool names_node(std::string_view text, const Ref& ref);

/// The NAME of `KIND:NAME`; any other text as it is.
std::string_view without_kind(std::string_view text);

/// What takes a message along a connection: `"order.*"`, `dead-letter "retry"`, `shovel archive`. Null stands
/// for the default exchange's implicit binding. May be empty.
std::string phrase(const Connection* connection);

/// `-["order.*"]->`, or `->` for a connection without a phrase.
std::string arrow(const Connection* connection);

/// The start, and then a line with an arrow for each step.
std::vector<std::string> path_lines(const Graph& graph, std::size_t start, const std::vector<Step>& steps);

}  // namespace rabbitmq_graph
