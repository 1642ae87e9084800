#pragma once

#include <string>

namespace rabbitmq_graph {

/// Has a file removed if Ctrl-C, SIGTERM or a hang-up ends the process. Nothing takes this back, so its name
/// must be one that no lasting file will have.
void remove_if_interrupted(const std::string& path);

}  // namespace rabbitmq_graph
