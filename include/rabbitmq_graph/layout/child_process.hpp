#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace rabbitmq_graph {

struct ChildResult {
  bool succeeded = false;
  std::string bytes;  ///< What the job returned, or else why it failed, in a few words.
};

/// Runs `job` in a forked process, where Graphviz may crash, call `exit`, hang or print without harming us.
ChildResult run_in_child(const std::function<std::string()>& job, std::chrono::milliseconds limit);

}  // namespace rabbitmq_graph
