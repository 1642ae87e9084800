#pragma once

#include <string>

#include "sources/declared/files.hpp"

namespace rabbitmq_graph {

bool is_asyncapi(const InputFile& file);

/// Adds each document's application, with a link for what it sends and for what it reads. A broker's objects
/// are never added to; only where there is no broker do the documents declare them.
void add_asyncapi(Topology& topology, const InputFiles& files, const std::string& default_vhost);

}  // namespace rabbitmq_graph
