#pragma once

#include "rabbitmq_graph/parse/document.hpp"

namespace rabbitmq_graph {

/// Throws Error, with the line, for text that was saved along with a file's own: git's conflict markers, a
/// Markdown fence, or what a program printed before its JSON. A parser would blame something else.
void refuse_stray_text(const Document& document);

}  // namespace rabbitmq_graph
