#pragma once

#include <string>
#include <vector>

#include "rabbitmq_graph/model/topology.hpp"

namespace rabbitmq_graph {

/// `key: KEPT, but DROPPED` for each setting in which two declarations of one name differ.
std::vector<std::string> disagreements(const Arguments& kept, const Arguments& dropped);

/// Each adds to `topology.redeclarations` if files declare both, and they disagree.
void note_redeclaration(Topology& topology, const Exchange& kept, const Exchange& dropped);
void note_redeclaration(Topology& topology, const Queue& kept, const Queue& dropped);
void note_redeclaration(Topology& topology, const Policy& kept, const Policy& dropped, std::string kind);

}  // namespace rabbitmq_graph
