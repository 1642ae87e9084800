#pragma once

#include "rabbitmq_graph/model/application_names.hpp"
#include "rabbitmq_graph/parse/yaml_document.hpp"

namespace rabbitmq_graph {

/// The `applications` of a notes file, which discovery needs before there is a topology.
ApplicationRules read_application_rules(const YamlDocument& notes);

/// Adds the `nodes` and `flows` of a notes file to a normalised topology, which may be empty.
void add_notes(Topology& topology, const YamlDocument& notes);

}  // namespace rabbitmq_graph
