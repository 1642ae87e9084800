#pragma once

#include <chrono>
#include <cstdio>
#include <functional>
#include <string>

namespace rabbitmq_graph {

using ChildJob = std::function<void(std::FILE* result)>;

struct ChildResult {
  bool succeeded = false;
  std::string bytes;  ///< What the job wrote, or else why it failed, in a few words.
};

/// Runs `job` in a forked process, where Graphviz may crash, call `exit`, hang or print without harming us.
/// `limit` is its processor time.
ChildResult run_in_child(const ChildJob& job, std::chrono::milliseconds limit);

}  // namespace rabbitmq_graph
