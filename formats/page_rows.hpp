#pragma once

#include <string>

#include "page_lexicon.hpp"
#include "rabbitmq_graph/views/grouping.hpp"
#include "rabbitmq_graph/views/story.hpp"
#include "rabbitmq_graph/views/walkable.hpp"

namespace rabbitmq_graph {

// Each is a JSON list of numbers, in the order in which formats/html/data.js reads them.

std::string page_row(const Node& node, const WalkableNode& walk, View view, PageLexicon& lexicon);
std::string page_row(const WalkableEdge& link, PageLexicon& lexicon);
std::string page_row(const NodeGroup& group, PageLexicon& lexicon);
std::string page_row(const Remark& remark, PageLexicon& lexicon);

}  // namespace rabbitmq_graph
