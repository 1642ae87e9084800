#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/error.hpp"
#include "rabbitmq_graph/model/topology.hpp"
#include "sources/input_file.hpp"

namespace rabbitmq_graph {

/// One file, or those of a folder that are of one kind. A reader takes them together, since one is seldom
/// complete.
using InputFiles = std::vector<const InputFile*>;

/// Runs a step of reading. An Error that it throws gains the place.
template <typename Step>
auto read_at(const FilePlace& place, Step step) try {
  return step();
} catch (const Error& error) {
  throw Error("{}: {}", place.text(), error.what());
}

/// A member that must be an object, if it is there at all.
const Json& object_of(const Json& object, std::string_view key);

/// A member that must be a list, if it is there at all.
const Json& list_of(const Json& object, std::string_view key);

/// Whether the text has an action of Helm's, such as `{{ .Values.name }}`.
bool has_helm_action(std::string_view text);

[[noreturn]] void fail_unrendered(const std::string& place);

/// The file's values. If it does not parse because it is a Helm template, the error says so.
const ParsedValues& rendered_values(const InputFile& file);

/// As `finish_declarations`, for a tool that manages some of a broker's vhosts and accounts, and knows
/// nothing of the others.
void finish_managed_declarations(Topology& topology, std::string_view what);

/// Earlier ones win, as in `merge`. There is at least one.
Topology merge_all(std::vector<Topology> parts);

}  // namespace rabbitmq_graph
